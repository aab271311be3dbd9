package assignbench;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Records the time that each repeat of a request takes, and the bytes that it allocates. */
final class Meter {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    final long[] nanos;
    final long[] bytes;
    private int calls;

    Meter(int repeat) {
        nanos = new long[repeat];
        bytes = new long[repeat];
    }

    void measure(Runnable call) {
        long allocated = THREADS.getCurrentThreadAllocatedBytes();
        long start = System.nanoTime();
        call.run();
        nanos[calls] = System.nanoTime() - start;
        bytes[calls++] = THREADS.getCurrentThreadAllocatedBytes() - allocated;
    }
}
