package assignbench.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.TopicPartition;

/** A CSV file of {@code topic,partition,load}, as {@code assignbench run} and {@code inspect} write it. */
final class LoadsFile {
    private static final Pattern HEADER = Pattern.compile("(?i)topic,partition,\\w+");
    // A leading apostrophe keeps a spreadsheet from running a name such as -a as a formula.
    private static final Pattern ROW = Pattern.compile(
            "'?([\\w.-]+),(\\d{1,9}),((?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d{1,2})?)");
    // A spreadsheet's total or subtotal names no partition.
    private static final Pattern TOTAL = Pattern.compile(
            "(?i)(?:,*(?:[\\w.-]+[ ,])?(?:(?:sub)?total|sum):?,+[^,]*|(?:grand |sub)?total:?,.*)");
    private static final Pattern SEPARATOR = Pattern.compile("[ \"]*[,;\\t][ \"]*");
    private static final Pattern MARGINS = Pattern.compile("^[\\s\"\\x{FEFF}]+|[\\s\",;]+$");

    private final Map<TopicPartition, Double> loads = new HashMap<>();

    private LoadsFile() {
    }

    /** Throws an exception that names the first line that is not a row, a header, a total or a comment. */
    static LoadsFile read(Path path) throws IOException {
        LoadsFile file = new LoadsFile();
        List<String> lines = Files.readAllLines(path);
        for (int index = 0; index < lines.size(); index++) {
            String line = SEPARATOR.matcher(MARGINS.matcher(lines.get(index)).replaceAll("")).replaceAll(",");
            if (!line.isEmpty() && !line.startsWith("#") && !HEADER.matcher(line).matches() && !isTotal(line)) {
                file.addRow(line, index + 1);
            }
        }
        return file;
    }

    /** A topic may be called "total", so a whole row is never taken for one. */
    private static boolean isTotal(String line) {
        return TOTAL.matcher(line).matches() && !ROW.matcher(line).matches();
    }

    private void addRow(String line, int number) throws IOException {
        Matcher row = ROW.matcher(line);
        if (!row.matches() || Double.isInfinite(Double.parseDouble(row.group(3)))) {
            throw new IOException("line " + number + " is not topic,partition,load, as in orders,0,0.25");
        }
        TopicPartition partition = new TopicPartition(row.group(1), Integer.parseInt(row.group(2)));
        if (loads.put(partition, Double.parseDouble(row.group(3))) != null) {
            throw new IOException("line " + number + " repeats " + partition);
        }
    }

    /**
     * Returns a load for each of the group's partitions. One that the file lacks gets the mean of its
     * topic, and a topic that the file lacks gets the mean of the group.
     */
    double[] loadsOf(Group group) throws IOException {
        double[] found = new double[group.partitionCount()];
        Arrays.setAll(found, partition -> loads.getOrDefault(group.partition(partition), Double.NaN));
        double groupMean = meanOfKnown(found, 0, found.length, 0);
        if (groupMean == 0) {
            throw new IOException("it gives no load to any of the group's partitions");
        }
        for (Group.Topic topic : group.topics()) {
            double mean = meanOfKnown(found, topic.first(), topic.end(), groupMean);
            for (int partition = topic.first(); partition < topic.end(); partition++) {
                found[partition] = Double.isNaN(found[partition]) ? mean : found[partition];
            }
        }
        return found;
    }

    private static double meanOfKnown(double[] values, int from, int to, double otherwise) {
        return Arrays.stream(values, from, to).filter(value -> !Double.isNaN(value)).average().orElse(otherwise);
    }
}
