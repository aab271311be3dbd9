// Command serve puts a Go client's assignors behind the assignor protocol. go.sh builds it from this
// folder and the client's, which defines rebalance. See bench/README.md.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
)

type answer struct {
	Assignment [][]int `json:"assignment"`
	Nanos      []int64 `json:"nanos"`
}

type failure struct {
	Error string `json:"error"`
}

func main() {
	if err := serve(bufio.NewReader(os.Stdin), json.NewEncoder(os.Stdout)); err != nil {
		fmt.Fprintln(os.Stderr, "serve:", err)
		os.Exit(3)
	}
}

func serve(requests *bufio.Reader, answers *json.Encoder) error {
	for {
		line, readErr := requests.ReadBytes('\n')
		if len(bytes.TrimSpace(line)) > 0 {
			if err := answers.Encode(respond(line)); err != nil {
				return err
			}
		}
		if readErr == io.EOF {
			return nil
		}
		if readErr != nil {
			return readErr
		}
	}
}

func respond(line []byte) (response any) {
	defer func() {
		if cause := recover(); cause != nil {
			response = failure{fmt.Sprint("panic: ", cause)}
		}
	}()
	r, err := parseRequest(line)
	if err != nil {
		return failure{"not a valid request: " + err.Error()}
	}
	result, err := rebalance(r)
	if err != nil {
		return failure{err.Error()}
	}
	return result
}
