package main

import (
	"github.com/IBM/sarama"
)

var strategies = map[string]func() sarama.BalanceStrategy{
	"range":      sarama.NewBalanceStrategyRange,
	"roundrobin": sarama.NewBalanceStrategyRoundRobin,
	"sticky":     sarama.NewBalanceStrategySticky,
}

// cooperate adds what a cooperative member says of its claims. cooperative.go sets it, in releases
// that have such members.
var cooperate = func(sarama.BalanceStrategy, *sarama.ConsumerGroupMemberMetadata, map[string][]int32, int32) error {
	return nil
}

// rebalance does what a group's leader does between JoinGroup and SyncGroup, once per repeat.
func rebalance(r *request, costs *meter) ([][]int, error) {
	newStrategy, err := choose(r, strategies)
	if err != nil {
		return nil, err
	}
	joins, err := joinsOf(r, newStrategy)
	if err != nil {
		return nil, err
	}
	var plan sarama.BalanceStrategyPlan
	for range r.Repeat {
		members, err := joins.GetMembers()
		if err != nil {
			return nil, err
		}
		leader, topics := newStrategy(), partitionsOf(r)
		costs.measure(func() { plan, err = leader.Plan(members, topics) })
		if err != nil {
			return nil, err
		}
	}
	return numbered(r, plan)
}

func partitionsOf(r *request) map[string][]int32 {
	topics := map[string][]int32{}
	for _, t := range r.subscribedTopics() {
		for partition := range t.Partitions {
			topics[t.Name] = append(topics[t.Name], partition)
		}
	}
	return topics
}

// joinsOf is the JoinGroup response that the leader gets.
func joinsOf(r *request, newStrategy func() sarama.BalanceStrategy) (*sarama.JoinGroupResponse, error) {
	names := r.topicNames()
	response := &sarama.JoinGroupResponse{}
	for _, m := range r.Members {
		metadata, err := metadataOf(r, m, names[m.Subscription], newStrategy())
		if err != nil {
			return nil, err
		}
		join := sarama.JoinGroupRequest{}
		if err := join.AddGroupProtocolMetadata(r.Assignor, metadata); err != nil {
			return nil, err
		}
		response.Members = append(response.Members, sarama.GroupMember{
			MemberId: m.ID, GroupInstanceId: m.Instance, Metadata: join.OrderedGroupProtocols[0].Metadata})
	}
	return response, nil
}

// metadataOf has the member echo the user data that came with its last assignment.
func metadataOf(r *request, m member, topics []string, strategy sarama.BalanceStrategy) (*sarama.ConsumerGroupMemberMetadata, error) {
	metadata := &sarama.ConsumerGroupMemberMetadata{Topics: topics}
	claims := r.claimsOf(m)
	if len(claims) > 0 || m.generation() >= 0 {
		var err error
		if metadata.UserData, err = strategy.AssignmentData(m.ID, claims, m.generation()); err != nil {
			return nil, err
		}
	}
	return metadata, cooperate(strategy, metadata, claims, m.generation())
}
