package assignbench.check;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Measures the p99 delay of real consumers, whose records arrive at random and vary in cost. */
public final class CheckDelay {
    private static final int PARTITIONS = 3;
    private static final int COPIES = 8;
    private static final double WARM_UP_S = 30;
    private static final double MEASURED_S = 240;

    /** One topic and its only consumer. */
    private record Queue(String topic, double rate, double throughput, List<Double> delays) {}

    private CheckDelay() {}

    private static double exponential(Random random, double mean) {
        return -Math.log(1 - random.nextDouble()) * mean;
    }

    private static void waitUntil(double due) {
        while (Clock.now() < due) {
            LockSupport.parkNanos((long) ((due - Clock.now()) * 1e9));
        }
    }

    /** A record's value is the time at which it was sent. */
    private static void produce(KafkaProducer<String, String> producer, Queue queue) {
        var random = new Random();
        for (double due = Clock.now(); ; due += exponential(random, 1 / queue.rate())) {
            waitUntil(due);
            producer.send(new ProducerRecord<>(queue.topic(), random.nextInt(PARTITIONS), "", "" + Clock.now()));
        }
    }

    /** A sleep that ends late shortens the next in its batch, so that the throughput is as stated. */
    private static void consume(Broker broker, Queue queue, double from) {
        var random = new Random();
        var consumer = broker.consumer(queue.topic(), "pod", Map.of());
        consumer.subscribe(List.of(queue.topic()));
        while (true) {
            var batch = consumer.poll(Duration.ofSeconds(1));
            double due = Clock.now();
            for (var record : batch) {
                due += exponential(random, 1 / queue.throughput());
                waitUntil(due);
                if (due > from) {
                    queue.delays().add(Clock.now() - Double.parseDouble(record.value()));
                }
            }
        }
    }

    /** The arguments are a consumer's throughput, and then pairs of a load and its predicted p99. */
    private static boolean check(String[] args) throws Exception {
        var broker = new Broker(Map.of("group.initial.rebalance.delay.ms", "0"));
        var producer = broker.producer();
        double throughput = Double.parseDouble(args[0]);
        var queues = new ArrayList<Queue>();
        for (int i = 1; i < args.length; i += 2) {
            List<Double> delays = Collections.synchronizedList(new ArrayList<>());
            for (int copy = 0; copy < COPIES; copy++) {
                queues.add(new Queue("t" + queues.size(), Double.parseDouble(args[i]) * throughput, throughput, delays));
                broker.createTopic("t" + (queues.size() - 1), PARTITIONS);
            }
        }
        double from = Clock.now() + WARM_UP_S;
        for (Queue queue : queues) {
            new Thread(() -> consume(broker, queue, from)).start();
            new Thread(() -> produce(producer, queue)).start();
        }
        waitUntil(from + MEASURED_S);
        boolean agrees = true;
        for (int i = 1; i < args.length; i += 2) {
            var delays = new ArrayList<>(queues.get(i / 2 * COPIES).delays());
            Collections.sort(delays);
            double measured = delays.get(delays.size() * 99 / 100);
            double predicted = Double.parseDouble(args[i + 1]);
            System.out.printf("load %s: predicted %.3f s, measured %.3f s over %d records (%+.0f%%)%n", args[i], predicted,
                    measured, delays.size(), 100 * (predicted / measured - 1));
            agrees &= Math.abs(predicted / measured - 1) <= 0.25;
        }
        return agrees;
    }

    public static void main(String[] args) {
        LiveGroup.exitWith("kafka/check-delay", () -> check(args));
    }
}
