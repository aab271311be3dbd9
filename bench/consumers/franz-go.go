// franz-go; lab.py says what every consumer here does.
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

	"github.com/twmb/franz-go/pkg/kgo"
)

func tell(what string) func(context.Context, *kgo.Client, map[string][]int32) {
	return func(ctx context.Context, client *kgo.Client, topics map[string][]int32) {
		for _, partition := range topics[os.Getenv("GROUP")] {
			fmt.Println(what, partition)
		}
		if what == "lose" {
			_ = client.CommitUncommittedOffsets(ctx)
		}
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	client, err := kgo.NewClient(
		kgo.SeedBrokers(os.Getenv("BROKER")),
		kgo.ConsumerGroup(os.Getenv("GROUP")),
		kgo.ConsumeTopics(os.Getenv("GROUP")),
		kgo.OnPartitionsAssigned(tell("gain")),
		kgo.OnPartitionsRevoked(tell("lose")),
		kgo.WithLogger(kgo.BasicLogger(os.Stderr, kgo.LogLevelInfo, func() string {
			return time.Now().Format(time.RFC3339Nano) + " "
		})),
		// PASTE
	)
	if err != nil {
		log.Fatal(err)
	}
	defer client.Close()
	for ctx.Err() == nil {
		client.PollFetches(ctx).EachRecord(func(record *kgo.Record) {
			fmt.Println("read", record.Partition)
			cost, _ := strconv.Atoi(string(record.Value))
			time.Sleep(time.Duration(cost) * time.Millisecond)
		})
	}
}
