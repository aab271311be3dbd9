package assignbench.check;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** A loopback broker with steady traffic, for consumers in other processes. It prints its address, and answers each line of stdin with one. */
public final class Lab {
    /** Each partition gets four records a second, at random moments. */
    private static final int TICK_MS = 10;
    private static final double CHANCE_IN_TICK = 0.04;

    private final Broker broker = new Broker(Map.of("group.initial.rebalance.delay.ms", "0"));
    private final Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address));
    private final KafkaProducer<String, String> producer = broker.producer();
    private final Map<String, Integer> sizes = new ConcurrentHashMap<>();

    private Lab() throws Exception {}

    private void produce() {
        sizes.forEach((topic, size) -> {
            for (int partition = 0; partition < size; partition++) {
                if (ThreadLocalRandom.current().nextDouble() < CHANCE_IN_TICK) {
                    producer.send(new ProducerRecord<>(topic, partition, null, "0"));
                }
            }
        });
    }

    private String describe(String name) throws Exception {
        var group = admin.describeConsumerGroups(List.of(name)).all().get().get(name);
        String ids = group.members().stream().map(member -> member.groupInstanceId().orElse("-")).sorted().collect(Collectors.joining(","));
        return String.join(" ", group.type().toString(), group.groupState().toString(), group.partitionAssignor() + ";", ids);
    }

    private String obey(String[] words) throws Exception {
        String name = words[1];
        switch (words[0]) {
            case "create" -> broker.createTopic(name, Integer.parseInt(words[2]));
            case "grow" -> admin.createPartitions(Map.of(name, NewPartitions.increaseTo(Integer.parseInt(words[2])))).all().get();
            case "send" -> producer.send(new ProducerRecord<>(name, Integer.valueOf(words[2]), null, words[3])).get();
            case "stop" -> sizes.remove(name);
            default -> {
                return describe(name);
            }
        }
        if (words[0].equals("create") || words[0].equals("grow")) {
            sizes.put(name, Integer.valueOf(words[2]));
        }
        return "done";
    }

    public static void main(String[] arguments) throws Exception {
        var lab = new Lab();
        Executors.newSingleThreadScheduledExecutor().scheduleAtFixedRate(lab::produce, 0, TICK_MS, TimeUnit.MILLISECONDS);
        System.out.println(lab.broker.address);
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            try {
                System.out.println(lab.obey(line.split(" ")));
            } catch (java.util.concurrent.ExecutionException failure) {
                System.out.println("failed: " + failure.getCause().getClass().getSimpleName());
            }
        }
        Runtime.getRuntime().halt(0);
    }
}
