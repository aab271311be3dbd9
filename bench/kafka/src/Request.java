package assignbench;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A request as Gson reads it. Partitions are numbered through all topics in the order listed. */
final class Request {
    static final class Topic {
        String name;
        int partitions = -1;
        String[][] racks;
        double[] loads;
        int subtopology;
        boolean stateful;
        transient int first;

        /** The request's number for a partition that an assignor handed out. */
        int number(int partition) {
            if (partition < 0 || partition >= partitions) {
                throw new Refusal("the assignor gave out partition " + partition + " of " + name
                        + ", which has " + partitions);
            }
            return first + partition;
        }

        String[] racksOf(int partition) {
            return racks == null ? NO_RACKS : racks[partition];
        }
    }

    static final class Member {
        String id;
        String instance;
        String rack;
        int process;
        int subscription;
        int generation = -1;
        int[] owned = {};
    }

    private static final String[] NO_RACKS = {};

    String assignor;
    int repeat = 1;
    List<Topic> topics;
    int[][] subscriptions;
    List<Member> members;

    private final transient Map<String, Topic> topicsByName = new HashMap<>();
    private final transient Map<String, Member> membersById = new HashMap<>();
    private transient Topic[] topicOfPartition;

    void checkAndIndex() {
        Refusal.unless(assignor != null && topics != null && subscriptions != null && members != null,
                "a request needs assignor, topics, subscriptions and members");
        Refusal.unless(repeat >= 1, "repeat must be at least 1");
        indexTopics();
        for (int[] subscription : subscriptions) {
            Refusal.unless(allBelow(subscription, topics.size()),
                    "a subscription must list topic positions below %d", topics.size());
        }
        members.forEach(this::indexMember);
    }

    private void indexTopics() {
        int total = 0;
        for (Topic topic : topics) {
            Refusal.unless(topic != null && topic.name != null && topic.partitions >= 0,
                    "a topic needs a name and a number of partitions");
            Refusal.unless(topicsByName.put(topic.name, topic) == null, "topic %s is listed twice", topic.name);
            Refusal.unless(topic.racks == null
                    || topic.racks.length == topic.partitions && !Arrays.asList(topic.racks).contains(null),
                    "topic %s: racks needs one list per partition", topic.name);
            Refusal.unless(topic.loads == null || topic.loads.length == topic.partitions,
                    "topic %s: loads needs one number per partition", topic.name);
            Refusal.unless(topic.partitions <= Integer.MAX_VALUE - total, "too many partitions");
            topic.first = total;
            total += topic.partitions;
        }
        topicOfPartition = new Topic[total];
        for (Topic topic : topics) {
            Arrays.fill(topicOfPartition, topic.first, topic.first + topic.partitions, topic);
        }
    }

    private void indexMember(Member member) {
        Refusal.unless(member != null && member.id != null, "a member needs an id");
        Refusal.unless(membersById.put(member.id, member) == null, "member %s is listed twice", member.id);
        Refusal.unless(member.subscription >= 0 && member.subscription < subscriptions.length,
                "member %s: there is no subscription %d", member.id, member.subscription);
        Refusal.unless(allBelow(member.owned, topicOfPartition.length),
                "member %s: owned must list partition numbers below %d", member.id, topicOfPartition.length);
        Arrays.sort(member.owned);
    }

    private static boolean allBelow(int[] values, int limit) {
        return values != null && Arrays.stream(values).allMatch(value -> value >= 0 && value < limit);
    }

    Topic topicOf(int partitionNumber) {
        return topicOfPartition[partitionNumber];
    }

    /** The topic that an assignor means by a name. */
    Topic topicNamed(String name) {
        Topic topic = topicsByName.get(name);
        if (topic == null) {
            throw new Refusal("the assignor gave out the unknown topic " + name);
        }
        return topic;
    }

    /** The topics of a subscription, each once, in request order. */
    List<Topic> topicsOf(int[] subscription) {
        return Arrays.stream(subscription).sorted().distinct().mapToObj(topics::get).toList();
    }

    /** The topics that have a subscriber, in request order. */
    List<Topic> liveTopics() {
        var live = new BitSet();
        members.stream().mapToInt(member -> member.subscription).distinct()
                .forEach(used -> Arrays.stream(subscriptions[used]).forEach(live::set));
        return live.stream().mapToObj(topics::get).toList();
    }

    /** An answer is by position, so it has no place for a member that the assignor made up. */
    void checkAssignees(Set<String> ids) {
        for (String id : ids) {
            Refusal.unless(membersById.containsKey(id), "the assignor answered for the unknown member %s", id);
        }
    }
}
