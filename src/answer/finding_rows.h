/* Every kind of finding: its name in the code, its id, where a report shows it, who gives it, and
 * what it means. An id never changes, since scripts look for it. The manual's table of findings is
 * printed from these rows. Include this file with KIND defined. */

/* Verdicts of run on assignors, runtime, deploys and migrations. */
KIND(KIND_USE_ASSIGNOR, "use-assignor", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "This assignor balances best and, among equals, disturbs least.")
KIND(KIND_KEEP_ASSIGNOR, "keep-assignor", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "No other assignor does better than today's.")
KIND(KIND_ASSIGNORS_TIE, "assignors-tie", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "No assignor is clearly better than another.")
KIND(KIND_ONLY_ASSIGNOR, "only-assignor", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "Only one assignor could be judged.")
KIND(KIND_NOTHING_TO_DEPLOY, "nothing-to-deploy", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "Only `optimal` was measured, and Kafka has no such assignor.")
KIND(KIND_RUNTIME, "runtime", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "How long an assignment takes in the largest group; a problem from 1 s.")
KIND(KIND_CHANGE_SETUP, "change-setup", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "Another assignor, membership or set of settings pauses clearly less.")
KIND(KIND_END_STORM, "end-storm", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "An event evicts members or pauses the group for long, and this is the smallest change that "
     "ends that.")
KIND(KIND_EASE_STORM, "ease-storm", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "The same, but the best change that was found only lessens it.")
KIND(KIND_STORM_REMAINS, "storm-remains", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "The same, but no change that was tried clearly helps.")
KIND(KIND_KEEP_SETUP, "keep-setup", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "No other setup pauses clearly less than today's.")
KIND(KIND_ONLY_SETUP, "only-setup", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "What events cost with the config's only setup.")
KIND(KIND_MIGRATE, "migrate", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "One migration is clearly best, or is the only one that works.")
KIND(KIND_MIGRATIONS_TIE, "migrations-tie", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "Several migrations work, and none is clearly best. The steps are the shortest one's.")
KIND(KIND_MIGRATION_GAINS_NOTHING, "migration-gains-nothing", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "Ordinary events would not pause clearly less after the migration.")
KIND(KIND_MIGRATION_REFUSED, "migration-refused", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "The group refuses the planned migration. The steps are the way that Kafka allows.")

/* What stands out in a sweep's rows. */
KIND(KIND_FAILED_RUNS, "failed-runs", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "An assignor timed out, failed or gave an invalid answer.")
KIND(KIND_NOT_REPEATABLE, "not-repeatable", SHOWN_ON_FIRST_SCREEN, GIVEN_BY_RUN,
     "An external assignor gave two answers to one request.")
KIND(KIND_IDLE_MEMBERS, "idle-members", SHOWN_IN_LIST, GIVEN_BY_RUN | GIVEN_BY_INSPECT,
     "Members hold no partition. In a sweep, another assignor idles at least 0.5 fewer on average.")
KIND(KIND_UNEVEN_STATE, "uneven-state", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "Some members of a Kafka Streams application hold more stateful tasks than others.")
KIND(KIND_LOPSIDED_TOPIC, "lopsided-topic", SHOWN_IN_LIST, GIVEN_BY_RUN | GIVEN_BY_INSPECT,
     "Members' totals are nearly even, but their shares of one topic differ by two or more.")
KIND(KIND_OVERLOADED_MEMBER, "overloaded-member", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "`imbalance` is at least 10% above another assignor's.")
KIND(KIND_COPARTITIONING_LOST, "copartitioning-lost", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "In some seed, equal topics cannot be joined by partition number.")
KIND(KIND_NEEDLESS_MOVES, "needless-moves", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "`moved` exceeds `moved_min` by 25% and by one partition.")
KIND(KIND_STATIC_SAVES_REBALANCES, "static-saves-rebalances", SHOWN_ON_FIRST_SCREEN, GIVEN_BY_RUN,
     "Static members save a rebalance, and move no more partitions.")
KIND(KIND_CROSS_RACK, "cross-rack", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "Some partitions have no replica in their reader's rack.")
KIND(KIND_CROSS_ZONE_READS, "cross-zone-reads", SHOWN_ON_FIRST_SCREEN, GIVEN_BY_RUN,
     "The share of traffic read from another zone: from leaders, and from the nearest replica.")
KIND(KIND_IDLE_PODS, "idle-pods", SHOWN_ON_FIRST_SCREEN, GIVEN_BY_RUN,
     "Whole pods of several threads hold no partition.")
KIND(KIND_SLOW_ASSIGNMENT, "slow-assignment", SHOWN_ON_FIRST_SCREEN, GIVEN_BY_RUN,
     "The median `assign_ns` is 100 ms or more.")
KIND(KIND_MEMBERS_REFUSED, "members-refused", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "The group refuses a restarted member that shares no assignor with it.")
KIND(KIND_NEVER_SETTLES, "never-settles", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "The group is still rebalancing when the model gives up.")
KIND(KIND_LAG_NEVER_DRAINS, "lag-never-drains", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "A member is left with more traffic than it can clear.")
KIND(KIND_EVICTIONS, "evictions", SHOWN_ON_FIRST_SCREEN, GIVEN_BY_RUN,
     "Members are put out of the group because a batch took too long.")
KIND(KIND_BROKER_RESTART_REBALANCES, "broker-restart-rebalances", SHOWN_ON_FIRST_SCREEN,
     GIVEN_BY_RUN, "A `broker-restart` makes the group rebalance.")
KIND(KIND_ASSIGNOR_PAUSE, "assignor-pause", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "In some event, these assignors pause clearly longer than another.")
KIND(KIND_MEMBERSHIP_PAUSE, "membership-pause", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "In some event, static or dynamic membership pauses clearly less.")
KIND(KIND_SETTINGS_PAUSE, "settings-pause", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "In some event, another set of settings pauses clearly less.")
KIND(KIND_CLIENT_NOT_CHECKED, "client-not-checked", SHOWN_ON_FIRST_SCREEN, GIVEN_BY_RUN,
     "This client's pauses have been checked little or not at all on a real broker.")

/* Capacity advice. The first few are also causes that inspect names. */
KIND(KIND_CAPACITY, "capacity", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "Whether today's deployment holds, and the smallest change that does.")
KIND(KIND_TOO_FEW_PARTITIONS, "too-few-partitions", SHOWN_IN_LIST, GIVEN_BY_RUN | GIVEN_AS_CAUSE,
     "An ordinary partition is too much for one member, so more pods cannot help.")
KIND(KIND_HOT_PARTITION, "hot-partition", SHOWN_IN_LIST, GIVEN_BY_RUN | GIVEN_AS_CAUSE,
     "One partition, with far more traffic than its topic's median, is too much for one member.")
KIND(KIND_STACKED_PARTITIONS, "stacked-partitions", SHOWN_IN_LIST, GIVEN_BY_RUN | GIVEN_AS_CAUSE,
     "Partitions that are bearable apart end up on one member.")
KIND(KIND_MORE_BLOCKERS, "more-blockers", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "Further topics have a partition that is too busy.")
KIND(KIND_POLL_TOO_LONG, "poll-too-long", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "`max.poll.records` records take over 80% of `max.poll.interval.ms`.")
KIND(KIND_HISTORY_MATTERS, "history-matters", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "The advised count fails if the pods start one by one, which no event tried.")
KIND(KIND_UNREAD_TRAFFIC, "unread-traffic", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "Nothing holds, because some traffic has no reader.")
KIND(KIND_RUNS_FAILED, "runs-failed", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "Nothing holds, because rebalances fail.")
KIND(KIND_NO_DEPLOYABLE_ASSIGNOR, "no-deployable-assignor", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "The group's client can run none of the config's assignors.")
KIND(KIND_NO_REMEDY, "no-remedy", SHOWN_IN_LIST, GIVEN_BY_RUN, "Nothing that was tried holds.")
KIND(KIND_BREAKS_JOINS, "breaks-joins", SHOWN_AS_ALTERNATIVE, GIVEN_BY_RUN,
     "The advised assignor or growth parts topics of equal size, which a join needs together.")
KIND(KIND_DELAY_MISSED, "delay-missed", SHOWN_WITH_ADVICE, GIVEN_BY_RUN,
     "In some event, records wait longer than `delay_target_s` with every setup that was tried.")
KIND(KIND_P99_MISSED, "p99-missed", SHOWN_WITH_ADVICE, GIVEN_BY_RUN,
     "No setup that was tried meets `p99_target_s`.")
KIND(KIND_OUTAGE, "outage", SHOWN_WITH_ADVICE, GIVEN_BY_RUN,
     "The time to catch up after an `outage`; a problem if retention deletes records meanwhile.")
KIND(KIND_SCALING_CEILING, "scaling-ceiling", SHOWN_WITH_ADVICE, GIVEN_BY_RUN,
     "The most that the group can do, by `measured_throughput`; a problem if the traffic needs "
     "more.")
KIND(KIND_STOPGAP, "stopgap", SHOWN_AS_ALTERNATIVE, GIVEN_BY_RUN,
     "Today's setup falls behind, and a smaller change than the advised one would stop that now.")
KIND(KIND_TRADE_OFF, "trade-off", SHOWN_AS_ALTERNATIVE, GIVEN_BY_RUN,
     "Another way also holds, with fewer pods, fewer moves, today's assignor or fewer keys moved.")
KIND(KIND_HEADROOM, "headroom", SHOWN_AS_ALTERNATIVE, GIVEN_BY_RUN,
     "This tool's `weighted` or `even` assignor would save a tenth of the pods.")
KIND(KIND_LARGER_COUNTS_FAIL, "larger-counts-fail", SHOWN_WITH_ADVICE, GIVEN_BY_RUN,
     "Some counts a little above the advised one miss the target.")
KIND(KIND_POD_LOAD, "pod-load", SHOWN_WITH_ADVICE, GIVEN_BY_RUN,
     "With several threads in a pod: the busiest pod's load, and the idle threads.")
KIND(KIND_SPARE_PODS, "spare-pods", SHOWN_WITH_ADVICE, GIVEN_BY_RUN,
     "Some advised pods have no partition at rest, and are there for an event.")
KIND(KIND_COST, "cost", SHOWN_WITH_ADVICE, GIVEN_BY_RUN,
     "What a month of pods and of reads across zones costs, and what fewer pods would save.")
KIND(KIND_SEARCH_CUT_SHORT, "search-cut-short", SHOWN_WITH_ADVICE, GIVEN_BY_RUN,
     "The group is so large that the search stopped early.")
KIND(KIND_ADVICE_NOT_STORED, "advice-not-stored", SHOWN_WITH_ADVICE, GIVEN_BY_RUN,
     "The results have no `advice.json`, so the answer rests on the swept counts alone.")

/* Autoscaling. */
KIND(KIND_BETTER_POLICY, "better-policy", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "This scaler meets the target and passes every stress that today's policy does, which misses "
     "the target or is clearly dearer.")
KIND(KIND_FIXED_COUNT_WINS, "fixed-count-wins", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "The same for a fixed number of pods, which no scaler clearly beats.")
KIND(KIND_POLICY_HOLDS, "policy-holds", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "Today's policy meets the target, and nothing that passes the same stresses is clearly "
     "cheaper.")
KIND(KIND_DEAR_TARGET, "dear-target", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "Today's policy misses the delay target for under 2% of the time, and only one of over twice "
     "the cost would meet it.")
KIND(KIND_NO_POLICY, "no-policy", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "Not even a pod for every partition meets the delay target.")
KIND(KIND_NO_DELAY_TARGET, "no-delay-target", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "The config has no `delay_target_s`, so only today's policy was replayed. It is a problem if "
     "a record waits over 10 minutes.")
KIND(KIND_NO_COST_VERDICT, "no-cost-verdict", SHOWN_AS_VERDICT, GIVEN_BY_RUN,
     "A part of the scaler that could change its number of pods is not modelled, so no cost is "
     "given and no policy sought.")
KIND(KIND_ALWAYS_AT_MAXIMUM, "always-at-maximum", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "Today's scaler averages over 90% of the most pods that it can ask for, which the traffic "
     "does not fill.")
KIND(KIND_MISSES_IN_INCIDENT, "misses-in-incident", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "The answer misses the delay target in an event that the config lists during its replay.")
KIND(KIND_FLAPPING, "flapping", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "The scaler adds pods within 15 minutes of removing some, at least three times and once in "
     "four hours.")
KIND(KIND_STATIC_SCALE_DOWN, "static-scale-down", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "The members are static, so a removed pod's partitions wait until its session ends.")
KIND(KIND_LITTLE_HEADROOM, "little-headroom", SHOWN_IN_LIST, GIVEN_BY_RUN,
     "The answer would miss the target with 20% more traffic.")
KIND(KIND_USELESS_COUNTS, "useless-counts", SHOWN_AS_BACKGROUND, GIVEN_BY_RUN,
     "At these counts, the busiest member at the peak is not 2% better off than with fewer pods.")
KIND(KIND_SCALER_NOT_MODELLED, "scaler-not-modelled", SHOWN_AS_BACKGROUND, GIVEN_BY_RUN,
     "The replay leaves out these keys of the scaler, which do not change its decisions on an "
     "ordinary day.")

/* The other causes that inspect names. */
KIND(KIND_HEALTHY, "healthy", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE, "There is no backlog.")
KIND(KIND_DRAINING, "draining", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE, "A backlog is clearing.")
KIND(KIND_SHORT_OF_CONSUMERS, "short-of-consumers", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "The members run flat out, and more would help.")
KIND(KIND_SLOW_MEMBER, "slow-member", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "A member falls behind at a rate that its peers exceed.")
KIND(KIND_STALLED, "stalled", SHOWN_IN_LIST, GIVEN_AS_CAUSE,
     "Records wait, and their owner commits nothing, or they have no owner.")
KIND(KIND_NO_MEMBERS, "no-members", SHOWN_IN_LIST, GIVEN_AS_CAUSE,
     "Nobody reads the group's topics, or one of them.")
KIND(KIND_REBALANCING, "rebalancing", SHOWN_IN_LIST, GIVEN_AS_CAUSE,
     "A rebalance is under way, or the lagging partitions changed hands.")
KIND(KIND_DATA_LOSS, "data-loss", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "Retention deletes records before the group has read them.")
KIND(KIND_OPEN_TRANSACTION, "open-transaction", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "A producer's open transaction holds back a `read_committed` consumer.")
KIND(KIND_NOT_COMMITTING, "not-committing", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "Records arrive, the group has members, and it has never committed.")
KIND(KIND_OFFSETS_RESET, "offsets-reset", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "The offsets were moved back, or jumped to the end of the log.")
KIND(KIND_POISON_RECORD, "poison-record", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "One record stops each member that gets it.")
KIND(KIND_COSTLY_RECORDS, "costly-records", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "The lag stayed with a partition when its owner changed.")
KIND(KIND_SHARED_LIMIT, "shared-limit", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "More members brought no more throughput.")
KIND(KIND_POLL_TIMEOUT, "poll-timeout", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "A batch takes longer than `max.poll.interval.ms`, so its member is evicted.")
KIND(KIND_SESSION_EXPIRED, "session-expired", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "A live member misses its heartbeats, and is evicted.")
KIND(KIND_CRASH_LOOP, "crash-loop", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "A pod dies soon after it joins, again and again.")
KIND(KIND_KILLED_IN_DEPLOY, "killed-in-deploy", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "A deploy kills pods before they have left the group.")
KIND(KIND_HELD_UP, "held-up", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "A rebalance waits for a member that is still at work.")
KIND(KIND_COORDINATOR_TROUBLE, "coordinator-trouble", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "Members lose the broker that runs their group.")
KIND(KIND_DUPLICATE_INSTANCE, "duplicate-instance", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "Two pods have the same `group.instance.id`.")
KIND(KIND_UNKNOWN, "unknown", SHOWN_AS_VERDICT, GIVEN_AS_CAUSE,
     "The input cannot tell, as with one snapshot.")

/* What else stands out in a real group. */
KIND(KIND_LAG_ON_ONE_PARTITION, "lag-on-one-partition", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "80% of the lag on owned partitions is on one partition.")
KIND(KIND_LAG_ON_ONE_MEMBER, "lag-on-one-member", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "80% of the lag on owned partitions is on one member.")
KIND(KIND_LAG_EVERYWHERE, "lag-everywhere", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "Most partitions of the lagging topics have a backlog, and so do most of their readers.")
KIND(KIND_LAG_ON_SOME_PARTITIONS, "lag-on-some-partitions", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "Some partitions have a backlog, in no such pattern.")
KIND(KIND_LAG_LOW, "lag-low", SHOWN_IN_LIST, GIVEN_BY_INSPECT, "No owned partition has a backlog.")
KIND(KIND_STARVED_PARTITIONS, "starved-partitions", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "Most lagging members keep up with one partition and neglect another with the same traffic.")
KIND(KIND_NO_OWNERS, "no-owners", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "The group is empty or rebalancing, and the input does not say which.")
KIND(KIND_IDLE_MEMBERS_HIDDEN, "idle-members-hidden", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "This kind of output would not list idle members.")
KIND(KIND_UNOWNED_PARTITIONS, "unowned-partitions", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "Part of a topic has no owner.")
KIND(KIND_UNOWNED_TOPICS, "unowned-topics", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "All of a topic has no owner, so only old offsets are left.")
KIND(KIND_RANGE_SIGNATURE, "range-signature", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "Members' counts differ by two or more, because of `range`.")
KIND(KIND_UNEVEN, "uneven", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "Members' counts differ by two or more, for another reason.")
KIND(KIND_POSSIBLE_ASSIGNORS, "possible-assignors", SHOWN_AS_BACKGROUND, GIVEN_BY_INSPECT,
     "The assignors that would leave this layout as it is.")
KIND(KIND_OTHER_CLIENT, "other-client", SHOWN_AS_BACKGROUND, GIVEN_BY_INSPECT,
     "The client is not the Java consumer.")
KIND(KIND_MID_MIGRATION, "mid-migration", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "Only some members are on KIP-848.")
KIND(KIND_THROUGHPUT, "throughput", SHOWN_AS_BACKGROUND, GIVEN_BY_INSPECT,
     "What one member can process.")
KIND(KIND_THROUGHPUT_UNKNOWN, "throughput-unknown", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "No member shows what it can process.")
KIND(KIND_LOG_END_WENT_BACKWARDS, "log-end-went-backwards", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "A log's end fell between the snapshots, so it gives no rate.")
KIND(KIND_COMMIT_WENT_BACKWARDS, "commit-went-backwards", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "A committed offset fell between the snapshots, so it gives no rate.")
KIND(KIND_RETENTION_NEAR, "retention-near", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "Retention will reach unread records within a week; a problem if within a day.")
KIND(KIND_PAST_PEAK, "past-peak", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "The most traffic that `--history` found, and how far back it could see.")
KIND(KIND_NEGATIVE_LAG, "negative-lag", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "The committed offset is past the log's end.")
KIND(KIND_NEVER_COMMITTED, "never-committed", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "A partition has no committed offset.")
KIND(KIND_COORDINATOR, "coordinator", SHOWN_AS_BACKGROUND, GIVEN_BY_INSPECT,
     "The group's partition of `__consumer_offsets`, which is taken to have 50 unless the input "
     "says.")
KIND(KIND_SHARED_COORDINATOR, "shared-coordinator", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "The same, where other groups share that partition.")
KIND(KIND_PARTITION_ASSIGNED_TWICE, "partition-assigned-twice", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "Two members hold one partition.")

/* What is amiss with inspect's input. */
KIND(KIND_SNAPSHOTS_REVERSED, "snapshots-reversed", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "Log ends fell and none rose, as when the later file is named first.")
KIND(KIND_SNAPSHOT_REPEATED, "snapshot-repeated", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "A snapshot was given twice, and is counted once.")
KIND(KIND_SNAPSHOTS_IDENTICAL, "snapshots-identical", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "No offset moved between the snapshots.")
KIND(KIND_INTERVAL_NEEDED, "interval-needed", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "Rates need `--interval`, since the snapshots have no times.")
KIND(KIND_TABLES_DISAGREE, "tables-disagree", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "The tables do not show the same members.")
KIND(KIND_IDS_REDACTED, "ids-redacted", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "Several members have the same id.")
KIND(KIND_NO_LAYOUT, "no-layout", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "The input does not show who holds which partition.")
KIND(KIND_ROWS_LEFT_OUT, "rows-left-out", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "The input is only a part of the group's table.")
KIND(KIND_NEEDS_NEWER_LIBRDKAFKA, "needs-newer-librdkafka", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "This librdkafka is too old to see the members of a KIP-848 group.")
KIND(KIND_GROUP_NOT_PERMITTED, "group-not-permitted", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "This user may not describe the group.")
KIND(KIND_TOPIC_NOT_PERMITTED, "topic-not-permitted", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "This user may not describe one of the group's topics.")
KIND(KIND_NO_SUCH_GROUP, "no-such-group", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "The broker knows no such consumer group.")
KIND(KIND_GROUP_UNREAD, "group-unread", SHOWN_IN_LIST, GIVEN_BY_INSPECT,
     "The broker did not give the whole group.")

/* Verdicts of trend. */
KIND(KIND_STEPS_FOR_THE_WORSE, "steps-for-the-worse", SHOWN_AS_VERDICT, GIVEN_BY_TREND,
     "A figure stepped for the worse, and has stayed there.")
KIND(KIND_NO_STEP_FOR_THE_WORSE, "no-step-for-the-worse", SHOWN_AS_VERDICT, GIVEN_BY_TREND,
     "No such step remains.")

/* What hunt finds. A second fault of one kind has the id crash-2, and so on. */
KIND(KIND_CRASH, "crash", SHOWN_IN_LIST, GIVEN_BY_HUNT,
     "The program ended, or wrote something that is no answer.")
KIND(KIND_ERROR, "error", SHOWN_IN_LIST, GIVEN_BY_HUNT,
     "It answered with an error, as an adapter does when the client throws.")
KIND(KIND_HANG, "hang", SHOWN_IN_LIST, GIVEN_BY_HUNT, "It did not answer within `--timeout`.")
KIND(KIND_INVALID, "invalid", SHOWN_IN_LIST, GIVEN_BY_HUNT,
     "Its answer breaks a rule of assignment.")
KIND(KIND_UNSETTLED, "unsettled", SHOWN_IN_LIST, GIVEN_BY_HUNT,
     "A cooperative assignor is still taking partitions away after 50 rounds.")
KIND(KIND_STALE_CLAIM, "stale-claim", SHOWN_IN_LIST, GIVEN_BY_HUNT,
     "A member that missed a rebalance got its old partition back from the newer owner.")
KIND(KIND_DIFFERENCE, "difference", SHOWN_IN_LIST, GIVEN_BY_HUNT,
     "With `--against`: an owner differs, or only the other assignor fails.")
KIND(KIND_UNBALANCED, "unbalanced", SHOWN_IN_LIST, GIVEN_BY_HUNT,
     "With `--require balanced`: members' totals differ by more than one, and need not.")
KIND(KIND_UNSTABLE, "unstable", SHOWN_IN_LIST, GIVEN_BY_HUNT,
     "With `--require stable`: a rebalance with nothing changed moves a partition.")
KIND(KIND_NOT_INHERITED, "not-inherited", SHOWN_IN_LIST, GIVEN_BY_HUNT,
     "With `--require inherits`: a member is replaced, and a partition of its goes to another.")
KIND(KIND_BALANCE_GAP, "balance-gap", SHOWN_IN_LIST, GIVEN_BY_HUNT,
     "Its widest gap from `optimal` in the most partitions on a member, less the fewest.")
KIND(KIND_SPREAD_GAP, "spread-gap", SHOWN_IN_LIST, GIVEN_BY_HUNT,
     "Its widest gap from the most even spread of one topic.")
KIND(KIND_MOVES_GAP, "moves-gap", SHOWN_IN_LIST, GIVEN_BY_HUNT,
     "Its widest gap from `optimal` in partitions moved.")
