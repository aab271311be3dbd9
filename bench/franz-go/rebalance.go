package main

import (
	"cmp"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
)

var balancers = map[string]func() kgo.GroupBalancer{
	"range":              kgo.RangeBalancer,
	"roundrobin":         kgo.RoundRobinBalancer,
	"sticky":             kgo.StickyBalancer,
	"cooperative-sticky": kgo.CooperativeStickyBalancer,
}

// rebalance does what a group's leader does between JoinGroup and SyncGroup, once per repeat.
func rebalance(r *request, costs *meter) ([][]int, error) {
	newBalancer, err := choose(r, balancers)
	if err != nil {
		return nil, err
	}
	balancer := newBalancer()
	joins := joinsOf(r, balancer)
	var plan kgo.IntoSyncAssignment
	for range r.Repeat {
		group, live, err := balancer.MemberBalancer(slices.Clone(joins))
		if err != nil {
			return nil, err
		}
		sizes := make(map[string]int32, len(live))
		for name := range live {
			sizes[name] = r.topicNamed[name].Partitions
		}
		leader := group.(kgo.GroupMemberBalancerOrError)
		costs.measure(func() { plan, err = leader.BalanceOrError(sizes) })
		if err != nil {
			return nil, err
		}
	}
	return numbersOf(r, balancer, plan)
}

func joinsOf(r *request, balancer kgo.GroupBalancer) []kmsg.JoinGroupResponseMember {
	interests := r.topicNames()
	joins := make([]kmsg.JoinGroupResponseMember, len(r.Members))
	for i, m := range r.Members {
		joins[i].MemberID, joins[i].InstanceID = m.ID, m.Instance
		joins[i].ProtocolMetadata = balancer.JoinGroupMetadata(interests[m.Subscription], r.claimsOf(m), m.generation())
	}
	slices.SortFunc(joins, staticFirst)
	return joins
}

// staticFirst is the order in which the client hands members to a balancer.
func staticFirst(a, b kmsg.JoinGroupResponseMember) int {
	switch {
	case a.InstanceID != nil && b.InstanceID != nil:
		return cmp.Compare(*a.InstanceID, *b.InstanceID)
	case a.InstanceID != nil:
		return -1
	case b.InstanceID != nil:
		return 1
	}
	return cmp.Compare(a.MemberID, b.MemberID)
}

// numbersOf reads the plan as the members would, from its SyncGroup bytes.
func numbersOf(r *request, balancer kgo.GroupBalancer, plan kgo.IntoSyncAssignment) ([][]int, error) {
	synced := map[string]map[string][]int32{}
	for _, sync := range plan.IntoSyncAssignment() {
		given, err := balancer.ParseSyncAssignment(sync.MemberAssignment)
		if err != nil {
			return nil, err
		}
		synced[sync.MemberID] = given
	}
	return numbered(r, synced)
}
