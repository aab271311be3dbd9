import java.util.Map;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.common.Cluster;
import org.apache.kafka.common.Configurable;

/** Kafka's cooperative-sticky, a tenth slower in groups of the size that `slowed.members` gives. */
public final class Slowed extends CooperativeStickyAssignor implements Configurable {
    private int members;

    @Override
    public void configure(Map<String, ?> properties) {
        Object given = properties.get("slowed.members");
        members = given == null ? 0 : Integer.parseInt(given.toString());
    }

    @Override
    public GroupAssignment assign(Cluster cluster, GroupSubscription group) {
        long start = System.nanoTime();
        GroupAssignment assignment = super.assign(cluster, group);
        long now = System.nanoTime();
        long end = group.groupSubscription().size() == members ? now + (now - start) / 10 : now;
        while (now < end) {
            now = System.nanoTime();
        }
        return assignment;
    }
}
