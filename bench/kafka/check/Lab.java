package assignbench.check;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;

/** A loopback broker with steady traffic, for consumers in other processes. It prints its address, and answers each line of stdin with one. */
public final class Lab {
    private static final int TICK_MS = 10;
    private static final double USUAL_RATE = 4;

    /** Records come to each partition at random moments, at its rate a second. Each holds its cost in milliseconds. */
    private record Traffic(double[] rates, String[] costs) {}

    private final Broker broker = new Broker(Map.of("group.initial.rebalance.delay.ms", "0", "log.retention.check.interval.ms", "10000",
            "transaction.state.log.replication.factor", "1", "transaction.state.log.min.isr", "1", "transaction.state.log.num.partitions", "1"));
    private final Admin admin = Admin.create(Map.of("bootstrap.servers", broker.address));
    private final KafkaProducer<String, String> producer = broker.producer();
    private final Map<String, Traffic> traffic = new ConcurrentHashMap<>();
    private final Map<String, KafkaProducer<String, String>> transactional = new HashMap<>();

    private Lab() throws Exception {}

    private void produce() {
        traffic.forEach((topic, flow) -> {
            for (int partition = 0; partition < flow.rates.length; partition++) {
                if (ThreadLocalRandom.current().nextDouble() < flow.rates[partition] * TICK_MS / 1000) {
                    producer.send(new ProducerRecord<>(topic, partition, null, flow.costs[partition]));
                }
            }
        });
    }

    private void flow(String topic, String rates, String costs) {
        traffic.put(topic, new Traffic(Arrays.stream(rates.split(",")).mapToDouble(Double::parseDouble).toArray(), costs.split(",")));
    }

    private void flowAsUsual(String topic, int partitions) {
        flow(topic, (USUAL_RATE + ",").repeat(partitions), "0,".repeat(partitions));
    }

    private void create(String topic, int partitions, Stream<String> settings) throws Exception {
        var configs = settings.map(setting -> setting.split("=")).collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(configs))).all().get();
        flowAsUsual(topic, partitions);
    }

    /** Sends records that are stamped evenly over a span of the past. */
    private void fill(String topic, int partition, String cost, int count, double fromSecondsAgo, double toSecondsAgo) {
        long now = System.currentTimeMillis();
        for (int i = 0; i < count; i++) {
            double age = fromSecondsAgo + (toSecondsAgo - fromSecondsAgo) * (i + 0.5) / count;
            producer.send(new ProducerRecord<>(topic, partition, now - Math.round(1000 * age), null, cost));
        }
    }

    private void transact(String topic, int partition, boolean commits) {
        var own = transactional.computeIfAbsent(topic, id -> {
            var made = new KafkaProducer<>(Map.<String, Object>of("bootstrap.servers", broker.address, "transactional.id", id, "transaction.timeout.ms", 900000),
                    new StringSerializer(), new StringSerializer());
            made.initTransactions();
            return made;
        });
        own.beginTransaction();
        own.send(new ProducerRecord<>(topic, partition, null, "0"));
        own.flush();
        if (commits) {
            own.commitTransaction();
        }
    }

    private void reset(String group, OffsetSpec where) throws Exception {
        var wanted = IntStream.range(0, traffic.get(group).rates.length).boxed().collect(Collectors.toMap(p -> new TopicPartition(group, p), p -> where));
        var offsets = new HashMap<TopicPartition, OffsetAndMetadata>();
        admin.listOffsets(wanted).all().get().forEach((partition, found) -> offsets.put(partition, new OffsetAndMetadata(found.offset())));
        admin.alterConsumerGroupOffsets(group, offsets).all().get();
    }

    private String describe(String name) throws Exception {
        var group = admin.describeConsumerGroups(List.of(name)).all().get().get(name);
        String ids = group.members().stream().map(member -> member.groupInstanceId().orElse("-")).sorted().collect(Collectors.joining(","));
        return String.join(" ", group.type().toString(), group.groupState().toString(), group.partitionAssignor() + ";", ids);
    }

    private String obey(String[] words) throws Exception {
        String name = words[1];
        switch (words[0]) {
            case "create" -> create(name, Integer.parseInt(words[2]), Arrays.stream(words).skip(3));
            case "grow" -> {
                admin.createPartitions(Map.of(name, NewPartitions.increaseTo(Integer.parseInt(words[2])))).all().get();
                flowAsUsual(name, Integer.parseInt(words[2]));
            }
            case "flow" -> flow(name, words[2], words[3]);
            case "send" -> producer.send(new ProducerRecord<>(name, Integer.valueOf(words[2]), null, words[3])).get();
            case "fill" -> fill(name, Integer.parseInt(words[2]), words[3], Integer.parseInt(words[4]), Double.parseDouble(words[5]), Double.parseDouble(words[6]));
            case "transact" -> transact(name, Integer.parseInt(words[2]), words[3].equals("commit"));
            case "reset" -> reset(name, words[2].equals("earliest") ? OffsetSpec.earliest() : OffsetSpec.latest());
            case "stop" -> traffic.remove(name);
            default -> {
                return describe(name);
            }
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
