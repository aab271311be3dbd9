package assignbench;

import java.lang.reflect.Constructor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupAssignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.GroupSubscription;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.RebalanceProtocol;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/** A classic rebalance: each member writes its JoinGroup metadata, and the first member leads. */
final class ClientRebalance implements Rebalance {
    private static final String GROUP_ID = "assignbench";
    /** The longest constructor. Kafka 3.4 added the generation and the rack at its end. */
    private static final Constructor<?> SUBSCRIPTION = Collections.max(
            Arrays.asList(Subscription.class.getConstructors()), Comparator.comparingInt(Constructor::getParameterCount));

    private final Constructor<? extends ConsumerPartitionAssignor> constructor;
    private final Map<String, String> properties;
    private final Request request;
    private final Cluster cluster;
    private final List<ByteBuffer> joins = new ArrayList<>();
    private final String loadsFile;
    private boolean cooperative;
    private GroupAssignment result;

    ClientRebalance(Class<? extends ConsumerPartitionAssignor> type, Map<String, String> properties, Request request)
            throws ReflectiveOperationException {
        Refusal.unless(!request.members.isEmpty(), "a classic group needs a member to lead it");
        this.constructor = type.getConstructor();
        this.properties = properties;
        this.request = request;
        this.cluster = clusterOf(request.liveTopics());
        this.loadsFile = Loads.fileOf(request);
        List<Set<String>> names = Arrays.stream(request.subscriptions).map(this::topicNames).toList();
        for (Request.Member member : request.members) {
            joins.add(joinMetadata(member, names.get(member.subscription)));
        }
    }

    @Override
    public Runnable prepare() throws ReflectiveOperationException {
        result = null; // so that the collector need not keep it during the call
        ConsumerPartitionAssignor leader = assignorOf(request.members.get(0));
        GroupSubscription group = readJoins();
        return () -> result = leader.assign(cluster, group);
    }

    @Override
    public String protocol() {
        return cooperative ? "cooperative" : "eager";
    }

    @Override
    public int[][] assignment() {
        Refusal.unless(result != null, "the assignor returned null");
        Map<String, Assignment> byMember = result.groupAssignment();
        request.checkAssignees(byMember.keySet());
        return request.members.stream().map(member -> numbers(byMember.get(member.id))).toArray(int[][]::new);
    }

    private int[] numbers(Assignment given) {
        return given == null ? new int[0] : given.partitions().stream()
                .mapToInt(held -> request.topicNamed(held.topic()).number(held.partition())).toArray();
    }

    /** Sorted once here, because Kafka sorts each member's topics as it writes them. */
    private Set<String> topicNames(int[] subscription) {
        List<String> names = request.topicsOf(subscription).stream().map(topic -> topic.name).sorted().toList();
        return Collections.unmodifiableSet(new LinkedHashSet<>(names));
    }

    private ByteBuffer joinMetadata(Request.Member member, Set<String> topics) throws ReflectiveOperationException {
        ConsumerPartitionAssignor assignor = assignorOf(member);
        // An eager member has revoked everything by now: only its user data remembers.
        cooperative = assignor.supportedProtocols().contains(RebalanceProtocol.COOPERATIVE);
        Object[] fields = {new ArrayList<>(topics), assignor.subscriptionUserData(topics),
                cooperative ? ownedBy(member) : List.of(), member.generation, Optional.ofNullable(member.rack)};
        return ConsumerProtocol.serializeSubscription(
                (Subscription) SUBSCRIPTION.newInstance(Arrays.copyOf(fields, SUBSCRIPTION.getParameterCount())));
    }

    private GroupSubscription readJoins() {
        Map<String, Subscription> subscriptions = new HashMap<>();
        for (int i = 0; i < joins.size(); i++) {
            Request.Member member = request.members.get(i);
            Subscription subscription = ConsumerProtocol.deserializeSubscription(joins.get(i).duplicate());
            subscription.setGroupInstanceId(Optional.ofNullable(member.instance));
            // The leader has hashed every name, to gather the group's topics, before it assigns.
            subscription.topics().forEach(String::hashCode);
            subscriptions.put(member.id, subscription);
        }
        return new GroupSubscription(subscriptions);
    }

    /** The member's own instance of the assignor, told what the member was last assigned. */
    @SuppressWarnings("removal") // ConsumerGroupMetadata has no other way in, short of a live consumer
    private ConsumerPartitionAssignor assignorOf(Request.Member member) throws ReflectiveOperationException {
        ConsumerPartitionAssignor assignor = constructor.newInstance();
        if (assignor instanceof Configurable configurable) {
            configurable.configure(configOf(member));
        }
        if (member.generation >= 0 || member.owned.length > 0) {
            assignor.onAssignment(new Assignment(ownedBy(member)), new ConsumerGroupMetadata(
                    GROUP_ID, member.generation, member.id, Optional.ofNullable(member.instance)));
        }
        return assignor;
    }

    private Map<String, Object> configOf(Request.Member member) {
        Map<String, Object> config = new HashMap<>();
        config.put(ConsumerConfig.GROUP_ID_CONFIG, GROUP_ID);
        config.put(ConsumerConfig.CLIENT_ID_CONFIG, member.id);
        config.put(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, member.instance);
        config.put(ConsumerConfig.CLIENT_RACK_CONFIG, member.rack);
        config.put(Loads.FILE_CONFIG, loadsFile);
        config.values().removeAll(Collections.singleton(null));
        properties.forEach(config::putIfAbsent);
        return config;
    }

    private List<TopicPartition> ownedBy(Request.Member member) {
        List<TopicPartition> owned = new ArrayList<>(member.owned.length);
        for (int number : member.owned) {
            Request.Topic topic = request.topicOf(number);
            owned.add(new TopicPartition(topic.name, number - topic.first));
        }
        return owned;
    }

    /** One broker per rack, and one without a rack for partitions that name none. */
    private static Cluster clusterOf(List<Request.Topic> topics) {
        Map<String, Node> brokers = new HashMap<>();
        List<PartitionInfo> partitions = new ArrayList<>();
        for (Request.Topic topic : topics) {
            for (int partition = 0; partition < topic.partitions; partition++) {
                String[] racks = topic.racksOf(partition);
                Node[] replicas = new Node[Math.max(racks.length, 1)];
                for (int i = 0; i < replicas.length; i++) {
                    replicas[i] = brokers.computeIfAbsent(racks.length == 0 ? null : racks[i],
                            rack -> new Node(brokers.size(), "broker.invalid", 9092, rack));
                }
                partitions.add(new PartitionInfo(topic.name, partition, replicas[0], replicas, replicas));
            }
        }
        return new Cluster(GROUP_ID, brokers.values(), partitions, Set.of(), Set.of());
    }
}
