// KafkaJS; lab.py says what every consumer here does.
const { setTimeout: sleep } = require('node:timers/promises');
// oxlint-disable-next-line no-unused-vars
const { Kafka, PartitionAssigners } = require('kafkajs');

const group = process.env.GROUP;
const kafka = new Kafka({
  brokers: [process.env.BROKER],
});
const consumer = kafka.consumer({
  groupId: group,
  // PASTE
});

let held = [];
function tell(what) {
  held.forEach(partition => console.log(what, partition));
}

consumer.on(consumer.events.REBALANCING, () => tell('lose'));
consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
  held = payload.memberAssignment[group] ?? [];
  tell('gain');
});
consumer.on(consumer.events.CRASH, ({ payload }) => payload.restart || process.exit(1));
process.on('SIGTERM', () => consumer.disconnect().then(() => process.exit(0)));

async function consume() {
  await consumer.connect();
  await consumer.subscribe({ topics: [group] });
  await consumer.run({
    eachMessage: async ({ partition, message }) => {
      console.log('read', partition);
      await sleep(Number(message.value));
    },
  });
}

consume();
