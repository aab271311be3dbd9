package main

import (
	"github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	"github.com/segmentio/kafka-go/protocol/consumer"
)

const subscriptionVersion = 1

var balancers = map[string]func(rack string) kafka.GroupBalancer{
	"range":         func(string) kafka.GroupBalancer { return kafka.RangeGroupBalancer{} },
	"roundrobin":    func(string) kafka.GroupBalancer { return kafka.RoundRobinGroupBalancer{} },
	"rack-affinity": func(rack string) kafka.GroupBalancer { return kafka.RackAffinityGroupBalancer{Rack: rack} },
}

// rebalance does what a group's leader does between JoinGroup and SyncGroup, once per repeat.
func rebalance(r *request, costs *meter) ([][]int, error) {
	newBalancer, err := choose(r, balancers)
	if err != nil {
		return nil, err
	}
	var plan kafka.GroupMemberAssignments
	for range r.Repeat {
		members, err := membersOf(r, newBalancer)
		if err != nil {
			return nil, err
		}
		leader, partitions := newBalancer(r.Members[0].Rack), partitionsOf(r)
		costs.measure(func() { plan = leader.AssignGroups(members, partitions) })
	}
	return numbered(r, plan)
}

// membersOf passes each subscription through the wire format. No balancer here has claims.
func membersOf(r *request, newBalancer func(string) kafka.GroupBalancer) ([]kafka.GroupMember, error) {
	names := r.topicNames()
	members := make([]kafka.GroupMember, len(r.Members))
	for i, m := range r.Members {
		userData, err := newBalancer(m.Rack).UserData()
		if err != nil {
			return nil, err
		}
		sent := consumer.Subscription{Version: subscriptionVersion, Topics: names[m.Subscription], UserData: userData}
		join, err := protocol.Marshal(subscriptionVersion, sent)
		if err != nil {
			return nil, err
		}
		var read consumer.Subscription
		if err := protocol.Unmarshal(join, subscriptionVersion, &read); err != nil {
			return nil, err
		}
		members[i] = kafka.GroupMember{ID: m.ID, Topics: read.Topics, UserData: read.UserData}
	}
	return members, nil
}

// partitionsOf takes a partition's first rack for its leader's, the only one that kafka-go reads.
func partitionsOf(r *request) []kafka.Partition {
	var partitions []kafka.Partition
	for _, t := range r.subscribedTopics() {
		for id := range int(t.Partitions) {
			partition := kafka.Partition{Topic: t.Name, ID: id}
			if id < len(t.Racks) && len(t.Racks[id]) > 0 {
				partition.Leader.Rack = t.Racks[id][0]
			}
			partitions = append(partitions, partition)
		}
	}
	return partitions
}
