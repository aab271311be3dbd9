package assignbench;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor;

/** Finds the class that a request names, and the way to call it. */
final class Assignors {
    private static final String CLIENT = "org.apache.kafka.clients.consumer.";
    private static final String COORDINATOR = "org.apache.kafka.coordinator.group.assignor.";
    private static final String STREAMS = "org.apache.kafka.coordinator.group.streams.assignor.";
    private static final String TASK_ASSIGNOR = "org.apache.kafka.coordinator.group.api.streams.assignor.TaskAssignor";
    private static final String PLUG_IN = "assignbench.kafka.";
    private static final Map<String, String> CLASS_NAMES = Map.ofEntries(
            Map.entry("range", CLIENT + "RangeAssignor"),
            Map.entry("RangeAssignor", CLIENT + "RangeAssignor"),
            Map.entry("roundrobin", CLIENT + "RoundRobinAssignor"),
            Map.entry("RoundRobinAssignor", CLIENT + "RoundRobinAssignor"),
            Map.entry("sticky", CLIENT + "StickyAssignor"),
            Map.entry("StickyAssignor", CLIENT + "StickyAssignor"),
            Map.entry("cooperative-sticky", CLIENT + "CooperativeStickyAssignor"),
            Map.entry("CooperativeStickyAssignor", CLIENT + "CooperativeStickyAssignor"),
            Map.entry("uniform", COORDINATOR + "UniformAssignor"),
            Map.entry("UniformAssignor", COORDINATOR + "UniformAssignor"),
            Map.entry("server-range", COORDINATOR + "RangeAssignor"),
            Map.entry("streams-sticky", STREAMS + "StickyTaskAssignor"),
            Map.entry("StickyTaskAssignor", STREAMS + "StickyTaskAssignor"),
            Map.entry("even", PLUG_IN + "EvenAssignor"),
            Map.entry("weighted", PLUG_IN + "WeightedAssignor"),
            Map.entry("weighted-copartitioned", PLUG_IN + "WeightedCopartitionedAssignor"));

    private final String version;
    private final Map<String, String> properties;
    private final Map<String, Class<?>> loaded = new HashMap<>();

    Assignors(String version, Map<String, String> properties) {
        this.properties = properties;
        this.version = version;
    }

    Rebalance rebalanceFor(Request request) throws ReflectiveOperationException {
        Class<?> type = loaded.computeIfAbsent(request.assignor, this::load);
        if (ConsumerPartitionAssignor.class.isAssignableFrom(type)) {
            return new ClientRebalance(type.asSubclass(ConsumerPartitionAssignor.class), properties, request);
        }
        Refusal.unless(hasCoordinator(), "%s is not a ConsumerPartitionAssignor", type.getName());
        boolean assignsTasks = hasTaskAssignors() && Class.forName(TASK_ASSIGNOR).isAssignableFrom(type);
        // By name, because these classes are not compiled for releases without their APIs.
        String caller = assignsTasks ? "assignbench.StreamsRebalance" : "assignbench.CoordinatorRebalance";
        return Class.forName(caller).asSubclass(Rebalance.class)
                .getDeclaredConstructor(Class.class, Map.class, Request.class).newInstance(type, properties, request);
    }

    private Class<?> load(String name) {
        String className = CLASS_NAMES.getOrDefault(name, name);
        Refusal.unless(hasCoordinator() || !className.startsWith(COORDINATOR),
                "%s is a server-side assignor, and needs --version 4.0.0 or later, not %s", name, version);
        Refusal.unless(hasTaskAssignors() || !className.startsWith(STREAMS),
                "%s needs --version 4.4.0 or later, not %s", name, version);
        try {
            return Class.forName(className);
        } catch (ClassNotFoundException missing) {
            Refusal.unless(!className.startsWith(PLUG_IN), "%s needs the plug-in's jar on --classpath", name);
            throw new Refusal("unknown assignor " + name + "; use range, roundrobin, sticky, cooperative-sticky,"
                    + " uniform, server-range, streams-sticky, or the full name of a class on --classpath");
        }
    }

    private static boolean hasTaskAssignors() {
        return Assignors.class.getResource("StreamsRebalance.class") != null;
    }

    private boolean hasCoordinator() {
        return Integer.parseInt(version.split("\\.")[0]) >= 4;
    }
}
