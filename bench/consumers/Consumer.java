import java.io.StringReader;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;

/** The Java client; lab.py says what every consumer here does. */
public final class Consumer {
    private Consumer() {}

    public static void main(String[] arguments) throws Exception {
        var props = new Properties();
        props.load(new StringReader(System.getenv("PROPERTIES")));
        props.put("bootstrap.servers", System.getenv("BROKER"));
        props.put("group.id", System.getenv("GROUP"));
        // PASTE
        var consumer = new KafkaConsumer<>(props, new StringDeserializer(), new StringDeserializer());
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            consumer.wakeup();
            try {
                main.join();
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }));
        try (consumer) {
            consumer.subscribe(List.of(System.getenv("GROUP")));
            while (true) {
                for (var record : consumer.poll(Duration.ofSeconds(1))) {
                    System.out.println("read " + record.partition());
                    Thread.sleep(Long.parseLong(record.value()));
                }
            }
        } catch (WakeupException stopped) {
            System.out.println("closed");
        }
    }
}
