// KafkaJS's one assigner, called as its ConsumerGroup calls it. The argument is the library's folder.
'use strict'

const readline = require('node:readline')

const { PartitionAssigners, AssignerProtocol } = require(process.argv[2])

const version = `${process.env.ASSIGNBENCH_LIBRARY}, Node.js ${process.versions.node}`

function itemAt(items, position, what) {
  if (!Number.isInteger(position) || !(position in items)) {
    throw new Error(`not a valid request: there is no ${what} ${position}`)
  }
  return items[position]
}

// Each topic by name, with the number that the protocol gives its first partition.
function indexTopics(topics) {
  let first = 0
  return new Map(
    topics.map(({ name, partitions }) => {
      const metadata = Array.from({ length: partitions }, (_, partitionId) => ({ partitionId }))
      first += partitions
      return [name, { first: first - partitions, metadata }]
    })
  )
}

function numbersOf(memberAssignment, topics) {
  const { assignment } = AssignerProtocol.MemberAssignment.decode(memberAssignment)
  return Object.entries(assignment)
    .flatMap(([name, partitions]) => partitions.map(index => topics.get(name).first + index))
    .sort((a, b) => a - b)
}

async function rebalance(request) {
  if (request.assignor !== 'roundrobin') {
    throw new Error(`unknown assignor ${request.assignor}; use roundrobin`)
  }
  if (!request.topics || !request.subscriptions || !request.members?.length) {
    throw new Error('not a valid request: it needs topics, subscriptions and a member')
  }
  const topics = indexTopics(request.topics)
  const cluster = { findTopicPartitionMetadata: name => topics.get(name).metadata }
  const assigner = PartitionAssigners.roundRobin({ cluster })
  const subscriptions = request.subscriptions.map(positions =>
    [...new Set(positions)].map(position => itemAt(request.topics, position, 'topic').name)
  )
  const topicsOf = member => itemAt(subscriptions, member.subscription ?? 0, 'subscription')
  const members = request.members.map(member => ({
    memberId: member.id,
    memberMetadata: assigner.protocol({ topics: topicsOf(member) }).metadata,
  }))
  // The first member leads, and a leader hands the assigner only its own topics.
  const group = { members, topics: topicsOf(request.members[0]) }
  const nanos = []
  let plan
  do {
    const start = process.hrtime.bigint()
    plan = await assigner.assign(group)
    nanos.push(Number(process.hrtime.bigint() - start))
  } while (nanos.length < (request.repeat ?? 1))
  const given = new Map(plan.map(sync => [sync.memberId, numbersOf(sync.memberAssignment, topics)]))
  return { assignment: members.map(({ memberId }) => given.get(memberId) ?? []), nanos, version }
}

async function respond(line) {
  try {
    return await rebalance(JSON.parse(line))
  } catch (fault) {
    return { error: fault.message }
  }
}

async function serve() {
  for await (const line of readline.createInterface({ input: process.stdin })) {
    if (line.trim()) {
      console.log(JSON.stringify(await respond(line.trim())))
    }
  }
}

serve()
