package assignbench;

/** One request, in the form that one kind of Kafka assignor takes. */
interface Rebalance {
    /** A call of a new assignor on fresh inputs, which does nothing else and may be made once. */
    Runnable prepare() throws ReflectiveOperationException;

    /** As an answer names it: eager, cooperative or kip-848. */
    String protocol();

    /** What the last call gave each member, right or wrong, in the request's numbering. */
    int[][] assignment();
}
