package assignbench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.FieldNamingPolicy;
import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonParseException;
import com.google.gson.Strictness;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;

/** The assignor protocol: a request per line of stdin, an answer per line of stdout. */
public final class Serve {
    /** The bytes vary, because the JIT compiler learns to do without some objects. */
    private record Answer(int[][] assignment, long[] nanos, long[] bytes, boolean bytesVary, String version,
            String protocol) {}

    private record Failure(String error) {}

    private static final Gson JSON = new GsonBuilder().setStrictness(Strictness.STRICT).disableHtmlEscaping()
            .setFieldNamingPolicy(FieldNamingPolicy.LOWER_CASE_WITH_UNDERSCORES).create();

    /** What is being measured, as in "kafka-clients 4.4.0, OpenJDK 64-Bit Server VM 17.0.15". */
    private static String version;

    private Serve() {}

    /** The arguments are the Kafka version that the user asked for, and then any properties as KEY=VALUE. */
    public static void main(String[] args) throws IOException {
        var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8), 1 << 16);
        OutputStream answers = new FileOutputStream(FileDescriptor.out);
        // An assignor that prints or reads must not disturb the protocol.
        System.setOut(System.err);
        System.setIn(InputStream.nullInputStream());

        version = "kafka-clients " + loadedRelease(args[0]) + ", " + System.getProperty("java.vm.name") + " "
                + System.getProperty("java.version");
        var assignors = new Assignors(args[0], propertiesOf(args));
        try {
            for (String line = requests.readLine(); line != null; line = requests.readLine()) {
                if (!line.isBlank()) {
                    answers.write((JSON.toJson(answerOrFailure(assignors, line)) + "\n").getBytes(UTF_8));
                }
            }
        } catch (IOException closed) {
            System.err.println("kafka/serve: " + closed.getMessage());
            System.exit(3);
        }
        System.exit(0); // even if an assignor left threads running
    }

    private static Map<String, String> propertiesOf(String[] args) {
        Map<String, String> properties = new HashMap<>();
        for (int i = 1; i < args.length; i++) {
            String[] pair = args[i].split("=", 2);
            properties.put(pair[0], pair[1]);
        }
        return properties;
    }

    /** A jar on --classpath may bundle its own Kafka, and results would then carry the wrong label. */
    private static String loadedRelease(String wanted) throws IOException {
        var release = new Properties();
        try (InputStream stream = Serve.class.getResourceAsStream("/kafka/kafka-version.properties")) {
            release.load(stream);
        }
        if (!wanted.equals(release.getProperty("version"))) {
            System.err.printf("kafka/serve: --classpath brings kafka-clients %s, which replaces %s%n",
                    release.getProperty("version"), wanted);
        }
        return release.getProperty("version");
    }

    private static Object answerOrFailure(Assignors assignors, String line) {
        try {
            return answer(assignors, parse(line));
        } catch (Throwable thrown) { // Errors too: a missing class, a stack overflow, a full heap
            return new Failure(describe(thrown));
        }
    }

    static Request parse(String line) {
        try {
            Request request = JSON.fromJson(line, Request.class);
            Refusal.unless(request != null, "a request must be a JSON object");
            request.checkAndIndex();
            return request;
        } catch (JsonParseException malformed) {
            // The rest of Gson's message is advice to programmers.
            String reason = malformed.getMessage().lines().findFirst().orElse("");
            throw new Refusal("not a valid request: " + reason.replaceFirst("^[\\w.]+: (Use .* accept )?", ""));
        }
    }

    private static Answer answer(Assignors assignors, Request request) throws ReflectiveOperationException {
        Rebalance rebalance = assignors.rebalanceFor(request);
        var meter = new Meter(request.repeat);
        for (int i = 0; i < request.repeat; i++) {
            meter.measure(rebalance.prepare());
        }
        return new Answer(rebalance.assignment(), meter.nanos, meter.bytes, true, version, rebalance.protocol());
    }

    private static String describe(Throwable thrown) {
        if (thrown instanceof InvocationTargetException) {
            return describe(thrown.getCause());
        }
        if (thrown instanceof Refusal) {
            return thrown.getMessage();
        }
        StackTraceElement[] stack = thrown.getStackTrace();
        String where = stack.length == 0 ? "" : " at " + stack[0];
        return thrown + where + (thrown.getCause() == null ? "" : ", caused by " + thrown.getCause());
    }
}
