// sarama; lab.py says what every consumer here does.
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

	"github.com/IBM/sarama"
)

type handler struct{}

func tell(what string, session sarama.ConsumerGroupSession) error {
	for _, partition := range session.Claims()[os.Getenv("GROUP")] {
		fmt.Println(what, partition)
	}
	return nil
}

func (handler) Setup(session sarama.ConsumerGroupSession) error   { return tell("gain", session) }
func (handler) Cleanup(session sarama.ConsumerGroupSession) error { return tell("lose", session) }

func (handler) ConsumeClaim(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	for {
		select {
		case record, open := <-claim.Messages():
			if !open {
				return nil
			}
			fmt.Println("read", record.Partition)
			cost, _ := strconv.Atoi(string(record.Value))
			time.Sleep(time.Duration(cost) * time.Millisecond)
			session.MarkMessage(record, "")
		case <-session.Context().Done():
			return nil
		}
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	sarama.Logger = log.New(os.Stderr, "[sarama] ", log.LstdFlags|log.Lmicroseconds)
	config := sarama.NewConfig()
	// PASTE
	group, err := sarama.NewConsumerGroup([]string{os.Getenv("BROKER")}, os.Getenv("GROUP"), config)
	for err == nil && ctx.Err() == nil {
		err = group.Consume(ctx, []string{os.Getenv("GROUP")}, handler{})
		if os.IsTimeout(err) { // A long rebalance outlasts the wait for its answer.
			sarama.Logger.Print(err)
			err = nil
		}
	}
	if ctx.Err() == nil {
		log.Fatal(err)
	}
	if err := group.Close(); err != nil {
		log.Print(err)
	}
}
