// kafka-go; lab.py says what every consumer here does.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"

	"github.com/segmentio/kafka-go"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	reader := kafka.NewReader(kafka.ReaderConfig{
		Brokers: []string{os.Getenv("BROKER")},
		GroupID: os.Getenv("GROUP"),
		Topic:   os.Getenv("GROUP"),
		MaxWait: time.Second,
		// PASTE
	})
	defer reader.Close()
	for ctx.Err() == nil {
		record, err := reader.ReadMessage(ctx)
		if err != nil {
			log.Print(err)
			continue
		}
		fmt.Println("read", record.Partition)
		cost, _ := strconv.Atoi(string(record.Value))
		time.Sleep(time.Duration(cost) * time.Millisecond)
	}
}
