package assignbench;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.ConsumerGroupPartitionAssignor;
import org.apache.kafka.coordinator.group.api.assignor.GroupAssignment;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.apache.kafka.coordinator.group.modern.Assignment;
import org.apache.kafka.coordinator.group.modern.GroupSpecImpl;
import org.apache.kafka.coordinator.group.modern.MemberSubscriptionAndAssignmentImpl;

/** A KIP-848 target assignment, computed from the coordinator's own group spec. Needs Kafka 4.0. */
final class CoordinatorRebalance implements Rebalance, SubscribedTopicDescriber {
    private final Constructor<? extends ConsumerGroupPartitionAssignor> constructor;
    private final Map<String, String> properties;
    private final Request request;
    private final Map<Request.Topic, Uuid> ids = new HashMap<>();
    private final Map<Uuid, Request.Topic> topics = new HashMap<>();
    private final List<Set<Uuid>> subscriptions = new ArrayList<>();
    private final SubscriptionType subscriptionType;
    private final Map<Uuid, Map<Integer, String>> owners = new HashMap<>();
    private GroupAssignment result;

    CoordinatorRebalance(Class<?> type, Map<String, String> properties, Request request)
            throws ReflectiveOperationException {
        Refusal.unless(ConsumerGroupPartitionAssignor.class.isAssignableFrom(type),
                "%s is neither a ConsumerPartitionAssignor nor a ConsumerGroupPartitionAssignor", type.getName());
        this.constructor = type.asSubclass(ConsumerGroupPartitionAssignor.class).getConstructor();
        this.properties = properties;
        this.request = request;
        // Kafka walks topics in the hash order of their ids. Small consecutive ids make that the
        // request's order, provided that topics without a subscriber leave no gaps.
        request.liveTopics().forEach(this::giveId);
        request.topics.forEach(this::giveId);
        for (int[] subscription : request.subscriptions) {
            List<Uuid> subscribed = request.topicsOf(subscription).stream().map(ids::get).toList();
            subscriptions.add(Collections.unmodifiableSet(new LinkedHashSet<>(subscribed)));
        }
        subscriptionType = sameSubscriptions() ? SubscriptionType.HOMOGENEOUS : SubscriptionType.HETEROGENEOUS;
        request.members.forEach(this::recordOwner);
    }

    @Override
    public Runnable prepare() throws ReflectiveOperationException {
        result = null; // so that the collector need not keep it during the call
        ConsumerGroupPartitionAssignor assignor = constructor.newInstance();
        if (assignor instanceof Configurable configurable) {
            configurable.configure(new HashMap<>(properties));
        }
        GroupSpec group = groupSpec();
        return () -> result = assignor.assign(group, this);
    }

    @Override
    public String protocol() {
        return "kip-848";
    }

    @Override
    public int[][] assignment() {
        Refusal.unless(result != null, "the assignor returned null");
        Map<String, MemberAssignment> byMember = result.members();
        request.checkAssignees(byMember.keySet());
        return request.members.stream()
                .map(member -> numbers(byMember.getOrDefault(member.id, Assignment.EMPTY))).toArray(int[][]::new);
    }

    @Override
    public int numPartitions(Uuid topicId) {
        Request.Topic topic = topics.get(topicId);
        return topic == null ? -1 : topic.partitions;
    }

    @Override
    public Set<String> racksForPartition(Uuid topicId, int partition) {
        if (partition < 0 || partition >= numPartitions(topicId)) {
            return Set.of();
        }
        return new HashSet<>(Arrays.asList(topics.get(topicId).racksOf(partition)));
    }

    private void giveId(Request.Topic topic) {
        topics.put(ids.computeIfAbsent(topic, unused -> new Uuid(0, ids.size() + 1)), topic);
    }

    private boolean sameSubscriptions() {
        return request.members.stream().mapToInt(member -> member.subscription).distinct()
                .allMatch(used -> subscriptions.get(used).equals(
                        subscriptions.get(request.members.get(0).subscription)));
    }

    private void recordOwner(Request.Member member) {
        for (int number : member.owned) {
            Request.Topic topic = request.topicOf(number);
            owners.computeIfAbsent(ids.get(topic), unused -> new HashMap<>()).put(number - topic.first, member.id);
        }
    }

    private GroupSpec groupSpec() {
        Map<String, MemberSubscriptionAndAssignmentImpl> members = new HashMap<>();
        for (Request.Member member : request.members) {
            members.put(member.id, new MemberSubscriptionAndAssignmentImpl(Optional.ofNullable(member.rack),
                    Optional.ofNullable(member.instance), subscriptions.get(member.subscription), claimsOf(member)));
        }
        return new GroupSpecImpl(Collections.unmodifiableMap(members), subscriptionType, owners);
    }

    /** Unmodifiable, because that is how Kafka's assignors tell that they must copy before they write. */
    private Assignment claimsOf(Request.Member member) {
        Map<Uuid, Set<Integer>> claims = new LinkedHashMap<>();
        for (int number : member.owned) {
            Request.Topic topic = request.topicOf(number);
            claims.computeIfAbsent(ids.get(topic), unused -> new LinkedHashSet<>()).add(number - topic.first);
        }
        return claims.isEmpty() ? Assignment.EMPTY : new Assignment(Collections.unmodifiableMap(claims));
    }

    private int[] numbers(MemberAssignment given) {
        IntStream.Builder numbers = IntStream.builder();
        given.partitions().forEach((id, partitions) -> {
            Request.Topic topic = topics.get(id);
            Refusal.unless(topic != null, "the assignor gave out the unknown topic %s", id);
            partitions.forEach(partition -> numbers.add(topic.number(partition)));
        });
        return numbers.build().toArray();
    }
}
