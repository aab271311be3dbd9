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
	"runtime"
	"slices"
	"time"
)

// library names the client and its release.
var library = os.Getenv("ASSIGNBENCH_LIBRARY")

type answer struct {
	Assignment [][]int `json:"assignment"`
	meter
	BytesVary bool   `json:"bytes_vary"`
	Version   string `json:"version"`
}

// A meter records the time that each repeat of a request takes, and the bytes that it allocates.
type meter struct {
	Nanos []int64  `json:"nanos"`
	Bytes []uint64 `json:"bytes"`

	timesOnly bool
}

// Counting bytes empties the allocator's caches, which adds microseconds to the next call. Calls
// shorter than this are therefore timed again without counting.
const shortCall = time.Millisecond

func (m *meter) measure(call func()) {
	var before, after runtime.MemStats
	if !m.timesOnly {
		runtime.ReadMemStats(&before)
	}
	start := time.Now()
	call()
	elapsed := time.Since(start)
	if !m.timesOnly {
		runtime.ReadMemStats(&after)
		m.Bytes = append(m.Bytes, after.TotalAlloc-before.TotalAlloc)
	}
	m.Nanos = append(m.Nanos, elapsed.Nanoseconds())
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
	var costs meter
	assignment, err := rebalance(r, &costs)
	if err == nil && slices.Min(costs.Nanos) < shortCall.Nanoseconds() {
		costs.Nanos, costs.timesOnly = nil, true
		_, err = rebalance(r, &costs)
	}
	if err != nil {
		return failure{err.Error()}
	}
	// The bytes vary, because maps are hashed at random and pools are emptied by the collector.
	return answer{assignment, costs, true, library + ", " + runtime.Version()}
}
