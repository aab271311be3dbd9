package assignbench;

import java.lang.reflect.Constructor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.coordinator.group.api.streams.assignor.GroupAssignment;
import org.apache.kafka.coordinator.group.api.streams.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.streams.assignor.MemberAssignment;
import org.apache.kafka.coordinator.group.api.streams.assignor.TaskAssignor;
import org.apache.kafka.coordinator.group.api.streams.assignor.TopologyDescriber;
import org.apache.kafka.coordinator.group.streams.assignor.AssignmentConfigsImpl;
import org.apache.kafka.coordinator.group.streams.assignor.GroupSpecImpl;
import org.apache.kafka.coordinator.group.streams.assignor.MemberMetadataAndStateImpl;

/** The active tasks of a Kafka Streams group (KIP-1071), given as their partitions. Needs Kafka 4.4. */
final class StreamsRebalance implements Rebalance, TopologyDescriber {
    private final Constructor<? extends TaskAssignor> constructor;
    private final Request request;
    private final Map<String, List<Request.Topic>> topicsBySubtopology;
    private GroupAssignment result;

    StreamsRebalance(Class<?> type, Map<String, String> properties, Request request) throws ReflectiveOperationException {
        Refusal.unless(properties.isEmpty(), "a task assignor takes no --property");
        this.constructor = type.asSubclass(TaskAssignor.class).getConstructor();
        this.request = request;
        List<Request.Topic> live = request.liveTopics();
        Refusal.unless(request.members.stream().mapToInt(member -> member.subscription).distinct()
                .allMatch(used -> request.topicsOf(request.subscriptions[used]).equals(live)),
                "every member of a Kafka Streams application reads the same topics");
        topicsBySubtopology = live.stream()
                .collect(Collectors.groupingBy(StreamsRebalance::subtopologyOf, TreeMap::new, Collectors.toList()));
    }

    @Override
    public Runnable prepare() throws ReflectiveOperationException {
        result = null; // so that the collector need not keep it during the call
        TaskAssignor assignor = constructor.newInstance();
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
        request.checkAssignees(result.members().keySet());
        var nothing = new MemberAssignment(Map.of(), Map.of());
        return request.members.stream()
                .map(member -> partitionsOf(result.members().getOrDefault(member.id, nothing))).toArray(int[][]::new);
    }

    @Override
    public List<String> subtopologies() {
        return List.copyOf(topicsBySubtopology.keySet());
    }

    @Override
    public int maxNumInputPartitions(String subtopology) {
        return widestTopic(subtopology).partitions;
    }

    @Override
    public boolean isStateful(String subtopology) {
        return topicsBySubtopology.get(subtopology).stream().anyMatch(topic -> topic.stateful);
    }

    private static String subtopologyOf(Request.Topic topic) {
        return Integer.toString(topic.subtopology);
    }

    private Request.Topic widestTopic(String subtopology) {
        return topicsBySubtopology.get(subtopology).stream()
                .reduce((widest, next) -> next.partitions > widest.partitions ? next : widest).orElseThrow();
    }

    /** A process takes the id of its first member, which is as random as the UUID of a real one. */
    private GroupSpec groupSpec() {
        Map<Integer, String> processIds = new HashMap<>();
        Map<String, MemberMetadataAndStateImpl> members = new HashMap<>();
        for (Request.Member member : request.members) {
            String process = member.process == 0 ? member.id
                    : processIds.computeIfAbsent(member.process, unused -> member.id);
            members.put(member.id, new MemberMetadataAndStateImpl(Optional.ofNullable(member.instance),
                    Optional.ofNullable(member.rack), process, Map.of(), tasksOf(member), Map.of(), Map.of(),
                    Map.of(), Map.of()));
        }
        return new GroupSpecImpl(members, AssignmentConfigsImpl.DEFAULT);
    }

    /** A member had a task if it had that partition of any of the sub-topology's topics. */
    private Map<String, Set<Integer>> tasksOf(Request.Member member) {
        Map<String, Set<Integer>> tasks = new HashMap<>();
        for (int number : member.owned) {
            Request.Topic topic = request.topicOf(number);
            if (topicsBySubtopology.getOrDefault(subtopologyOf(topic), List.of()).contains(topic)) {
                tasks.computeIfAbsent(subtopologyOf(topic), unused -> new HashSet<>()).add(number - topic.first);
            }
        }
        return tasks;
    }

    private int[] partitionsOf(MemberAssignment given) {
        IntStream.Builder numbers = IntStream.builder();
        given.activeTasks().forEach((subtopology, tasks) -> {
            Refusal.unless(topicsBySubtopology.containsKey(subtopology),
                    "the assignor gave out the unknown sub-topology %s", subtopology);
            for (Request.Topic topic : topicsBySubtopology.get(subtopology)) {
                tasks.stream().filter(task -> task < topic.partitions).forEach(task -> numbers.add(topic.number(task)));
            }
        });
        return numbers.build().toArray();
    }
}
