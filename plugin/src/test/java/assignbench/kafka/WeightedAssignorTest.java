package assignbench.kafka;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WeightedAssignorTest {
    @TempDir
    private Path folder;

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("loads.csv"), text);
    }

    private static WeightedAssignor reading(WeightedAssignor assignor, Object path) {
        assignor.configure(Map.of(WeightedAssignor.LOADS_FILE_CONFIG, path));
        return assignor;
    }

    private static TestGroup pair() {
        return new TestGroup().topic("x", 4).member("a", "x").member("b", "x");
    }

    @Test
    void aBusyPartitionGetsAMemberToItselfOnceTheFileSaysSo() throws IOException {
        WeightedAssignor assignor = reading(new WeightedAssignor(), write("x,0,1\nx,1,1\nx,2,1\nx,3,1\n"));
        TestGroup group = pair();
        group.rebalance(assignor);
        write("topic,partition,load\nx,0,3\nx,1,1\nx,2,1\nx,3,1\n");

        assertEquals(1, group.rebalance(assignor));
        assertEquals(List.of(new TopicPartition("x", 0)), group.heldBy("a"));
        assertEquals(0, group.rebalance(assignor));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "x,0,9\nx,1,oops", "x,0,9\nx,1,-1", "x,0,9\nx,1,NaN", "x,0,9\nx,0,1", "x;0;9,5",
        "x,0,0", "other,0,9"})
    void aFileThatCannotBeUsedGivesAnEvenAssignment(String text) throws IOException {
        Path path = write(text);
        TestGroup group = pair();
        group.rebalance(reading(new WeightedAssignor(), path));

        assertEquals(2, group.count("a", "x"));
        assertThrows(IOException.class, () -> LoadsFile.read(path).loadsOf(group.asGroup()));
    }

    @Test
    void aMissingFileOrSettingGivesAnEvenAssignment() {
        for (WeightedAssignor assignor : List.of(new WeightedAssignor(), reading(new WeightedAssignor(), "\0"),
                reading(new WeightedAssignor(), folder), reading(new WeightedAssignor(), folder.resolve("none")))) {
            TestGroup group = pair();
            group.rebalance(assignor);
            assertEquals(2, group.count("a", "x"));
        }
    }

    @Test
    void whatTheFileLacksGetsAMean() throws IOException {
        Group group = new TestGroup().topic("x", 3).topic("y", 1).topic("z", 1).member("a", "x", "y", "z").asGroup();
        String saved = "\uFEFF\"Topic\",\"Partition\",\"Load\"\r\n#\r\nx, 0, 1,\r\n,,\r\n\"x\";2;3.0\r\ny\t0\t.8e1\r\n";

        assertArrayEquals(new double[] {1, 2, 3, 8, 4}, LoadsFile.read(write(saved)).loadsOf(group));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"Total,,6", "Grand Total,,6", "x Total,,6", "x,Total,6", ",Total,6", "Total,6", "TOTAL:;3;6"})
    void aSpreadsheetsTotalIsPassedOver(String total) throws IOException {
        Group group = new TestGroup().topic("x", 3).member("a", "x").asGroup();

        double[] loads = LoadsFile.read(write("x,0,1\nx,1,2\nx,2,3\n" + total)).loadsOf(group);

        assertArrayEquals(new double[] {1, 2, 3}, loads);
    }

    @Test
    void joinedTopicsStayTogetherAsTheGroupGrows() throws IOException {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder();
        for (int number = 0; number < 24; number++) {
            text.append(String.format("x,%d,%d%ny,%d,%d%n", number, random.nextInt(90), number, random.nextInt(9)));
        }
        WeightedAssignor assignor = reading(new WeightedCopartitionedAssignor(), write(text.toString()));
        TestGroup group = new TestGroup().topic("x", 24).topic("y", 24);
        for (int size = 0; size < 10; size++) {
            String id = "member-" + size;
            group.member(id, "x", "y").rebalance(assignor);
            assertTrue(group.count(id, "x") > 0);
            for (TopicPartition partition : group.heldBy(id)) {
                assertTrue(group.heldBy(id).contains(new TopicPartition("x", partition.partition())));
                assertTrue(group.heldBy(id).contains(new TopicPartition("y", partition.partition())));
            }
        }
    }
}
