#include "sim/workload/identity.h"

#include <stdio.h>

#include "sim/workload/random.h"

enum {
    UUID_BYTES = 16,
    BASE64_UUID_LENGTH = 22,
};

static const char CLIENT_ID[] = "consumer";

uint64_t identity_key(const Scenario *scenario)
{
    return key_with_text(scenario_worker_key(scenario), "ids");
}

SeatName seat_name(Seat seat, int32_t concurrency)
{
    SeatName name;
    snprintf(name.text, sizeof name.text, concurrency > 1 ? "worker-%d-%d" : "worker-%d",
             seat.worker, seat.thread);
    return name;
}

static void draw_uuid(uint64_t key, unsigned char uuid[UUID_BYTES])
{
    const uint64_t halves[] = {key_with_number(key, 0), key_with_number(key, 1)};
    for (int i = 0; i < UUID_BYTES; i++) {
        uuid[i] = (unsigned char)(halves[i / 8] >> (i % 8 * 8));
    }
    uuid[6] = (uuid[6] & 0x0f) | 0x40; /* Version 4. */
    uuid[8] = (uuid[8] & 0x3f) | 0x80;
}

/* consumer-1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed */
static void write_classic_id(char *id, const char *prefix, const unsigned char uuid[UUID_BYTES])
{
    char *next = g_stpcpy(id, prefix);
    for (int i = 0; i < UUID_BYTES; i++) {
        if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10) {
            *next++ = '-';
        }
        *next++ = "0123456789abcdef"[uuid[i] >> 4];
        *next++ = "0123456789abcdef"[uuid[i] & 0x0f];
    }
    *next = '\0';
}

/* G51rzbv9Sy2bXauN-71L7Q */
static void write_kip848_id(char *id, const unsigned char uuid[UUID_BYTES])
{
    int state = 0;
    int saved = 0;
    gsize length = g_base64_encode_step(uuid, UUID_BYTES, FALSE, id, &state, &saved);
    g_base64_encode_close(FALSE, id + length, &state, &saved);
    id[BASE64_UUID_LENGTH] = '\0';
    for (char *at = id; *at; at++) {
        *at = (char)(*at == '+' ? '-' : *at == '/' ? '_' : *at);
    }
}

AbMember identity_new_member(const Registrar *registrar, Seat seat, int32_t role, int64_t life)
{
    const Workload *workload = registrar->workload;
    int32_t racks = workload->group.rack_count;
    AbMember member = {.rack = racks > 0 ? role % racks : AB_NO_RACK,
                       .subscription = workload_member_subscription(workload, role, seat.thread),
                       .generation = AB_NO_GENERATION,
                       .process = workload->scenario.concurrency > 1 ? seat.worker + 1 : 0};
    if (registrar->is_static) {
        member.instance = g_string_chunk_insert(
            registrar->names, seat_name(seat, workload->scenario.concurrency).text);
    }
    unsigned char uuid[UUID_BYTES];
    uint64_t key = key_with_number(registrar->key, (int64_t)seat.worker << 32 | seat.thread);
    draw_uuid(key_with_number(key, life), uuid);
    char id[sizeof(SeatName) + 40];
    if (registrar->protocol == AB_KIP848) {
        write_kip848_id(id, uuid);
    } else {
        write_classic_id(id, member.instance ? member.instance : CLIENT_ID, uuid);
    }
    member.id = g_string_chunk_insert(registrar->names, id);
    return member;
}
