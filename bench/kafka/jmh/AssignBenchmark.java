package assignbench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** One saved request, with JMH's own forks, warm-up and stopwatch in place of the adapter's. */
@State(Scope.Thread)
public class AssignBenchmark {
    @Param("")
    public String file;

    @Param("")
    public String version;

    private Rebalance rebalance;
    private Runnable call;

    @Setup(Level.Trial)
    public void read() throws IOException, ReflectiveOperationException {
        rebalance = new Assignors(version, Map.of()).rebalanceFor(Serve.parse(Files.readString(Path.of(file))));
    }

    @Setup(Level.Invocation)
    public void prepare() throws ReflectiveOperationException {
        call = rebalance.prepare();
    }

    @Benchmark
    public void assign() {
        call.run();
    }
}
