/* The rows of the tables of offsets, members and states. Each is parsed whole before any of it is
 * stored, so that a line which is no row leaves no trace. */
#include <string.h>

#include "inspect/sources/text/reader.h"
#include "inspect/sources/text/row_cells.h"

enum {
    MAX_GROUP_WORDS = 16,
};

/* What the tools print that would put the words of a row out of step with its columns. */
static const struct {
    Form form;
    Column column;
    bool present; /* Whether it is for tables with that column, or without. */
    const char *pattern;
    const char *replacement;
} REPAIRS[] = {
    /* Up to Kafka 1.0, nothing separates a long id from the host. */
    {FORM_OFFSETS, COLUMN_GROUP, false,
     "(-[[:xdigit:]]{4}-[[:xdigit:]]{12})((?:\\w[\\w.-]{0,253})?/)", "\\1 \\2"},
    {FORM_OFFSETS, COLUMN_GROUP, false, "^((?:\\S++ ){5}[^\\s/]++)(/\\S++ \\S++)$", "\\1 \\2"},
    /* People end a long row with an ellipsis. */
    {FORM_OFFSETS, COLUMN_ID, true, "(?<= -| \\d|[[:xdigit:]]{2}) (?:\\.{2,}|\u2026)$", ""},
    /* kafkactl has the topic and its partitions in a column each. */
    {FORM_MEMBERS, COLUMN_PARTITION_COUNT, false, "(?<=\\w) (\\d[\\d,]*+)$", ":\\1"},
    /* An assignment may have spaces between its topics, or be blank. */
    {FORM_MEMBERS, COLUMN_ASSIGNMENT, true, "(?<=\\)), |(?<=\\d), (?=\\d+[,)])", ","},
    {FORM_MEMBERS, COLUMN_ASSIGNMENT, true, " 0$", " 0 -"},
};

static GStrv split_row(const char *line, const Header *header)
{
    g_autofree char *text = g_strdup(line);
    for (size_t i = 0; header->delimiter == ' ' && i < G_N_ELEMENTS(REPAIRS); i++) {
        if (REPAIRS[i].form == header->form &&
            REPAIRS[i].present == header_has(header, REPAIRS[i].column)) {
            g_autofree char *broken = g_steal_pointer(&text);
            text = line_replace(broken, REPAIRS[i].pattern, REPAIRS[i].replacement);
        }
    }
    return line_split(text, header->delimiter, header->count);
}

static const char *last_word(const RowCells *row, Column column)
{
    Words cell = row->cells[column];
    return cell.count ? cell.at[cell.count - 1] : "";
}

static const char *topic_of(const PasteReader *reader, const RowCells *row)
{
    const char *implied = reader->kaf_heading ? reader->kaf_heading : "unnamed-topic";
    return row->cells[COLUMN_TOPIC].count ? last_word(row, COLUMN_TOPIC) : implied;
}

static bool is_unredacted(const char *id, const char *host)
{
    return member_id_kind(id) != ID_REDACTED || g_hostname_is_ip_address(host + (host[0] == '/'));
}

/* The lag that the offsets make, or NO_NUMBER. */
static int64_t implied_lag(const RowCells *row)
{
    int64_t committed = row->numbers[COLUMN_COMMITTED];
    int64_t end = row->numbers[COLUMN_END];
    return committed >= 0 && end >= 0 ? end - committed : NO_NUMBER;
}

/* Whether it bears marks that a sentence or a log line does not have by chance. */
static bool is_plain(const PasteReader *reader, const Header *header, const RowCells *row)
{
    if (header->form != FORM_OFFSETS) {
        return header->form == FORM_STATE ||
               (word_is_address(last_word(row, COLUMN_HOST)) &&
                (!reader->may_be_noise ||
                 member_id_kind(last_word(row, COLUMN_ID)) != ID_REDACTED));
    }
    int64_t number = 0;
    int64_t lag = implied_lag(row);
    return !word_to_number(last_word(row, COLUMN_ID), &number) &&
           (lag == NO_NUMBER || lag == row->numbers[COLUMN_LAG] || !header_has(header, COLUMN_LAG));
}

/* Whether the lag is missing, or is only the first digits of what the offsets make it. */
static bool has_cut_lag(const PasteReader *reader, const RowCells *row)
{
    int64_t lag = row->numbers[COLUMN_LAG];
    int64_t whole = implied_lag(row);
    if (whole == NO_NUMBER || lag == NO_NUMBER) {
        return whole != NO_NUMBER && row->cells[COLUMN_LAG].count;
    }
    bool is_last = g_str_has_suffix(reader->line->text, last_word(row, COLUMN_LAG)) &&
                   !row->cells[COLUMN_ID].count && !reader->line->padded;
    for (int64_t start = whole / 10; is_last && start > 0; start /= 10) {
        if (start == lag) {
            return true;
        }
    }
    return false;
}

static bool are_offsets(const PasteReader *reader, const Header *header, const RowCells *row)
{
    Words group = row->cells[COLUMN_GROUP];
    /* Words that are out of step must not found a new group, or turn numbers into dashes. */
    bool out_of_step =
        (group.count > 1 &&
         (row->lacks_dashes || !is_plain(reader, header, row) ||
          (reader->listing && !g_strcmp0(reader->listing->group, group.at[0])))) ||
        (row->lacks_dashes && row->cells[COLUMN_END].count && row->numbers[COLUMN_END] < 0);
    /* Only the row of an idle member has no topic. */
    bool names_its_subject =
        word_is_dash(topic_of(reader, row))
            ? row->numbers[COLUMN_PARTITION] == NO_NUMBER && row->cells[COLUMN_ID].count
            : row->numbers[COLUMN_PARTITION] >= 0;
    return names_its_subject && !out_of_step && !has_cut_lag(reader, row);
}

static bool parse_row(const PasteReader *reader, const Header *header, Words words,
                      int max_group_words, RowCells *row)
{
    if (header->form == FORM_OFFSETS) {
        for (int width = 1; width <= max_group_words; width++) {
            if (row_cells_fill(row, header, words, width) && are_offsets(reader, header, row)) {
                return true;
            }
        }
        return false;
    }
    if (!row_cells_fill(row, header, words, 1)) {
        return false;
    }
    if (header->form == FORM_STATE) {
        const char *state = last_word(row, COLUMN_STATE);
        return row->numbers[COLUMN_MEMBER_COUNT] >= 0 && (!*state || g_ascii_isalpha(*state));
    }
    return row->cells[COLUMN_ID].count && (row->numbers[COLUMN_PARTITION_COUNT] >= 0 ||
                                           !header_has(header, COLUMN_PARTITION_COUNT));
}

bool is_plain_row(const PasteReader *reader, const Header *header)
{
    g_auto(GStrv) words = split_row(reader->line->text, header);
    RowCells row;
    /* With nothing else to go by, the host must stand where this header has it. */
    return parse_row(reader, header, words_of(words), 1, &row) && is_plain(reader, header, &row) &&
           !(word_is_address(last_word(&row, COLUMN_CLIENT)) &&
             !word_is_address(last_word(&row, COLUMN_HOST)));
}

static Listing *start_listing(PasteReader *reader, const char *group, GError **error)
{
    const Header *header = &reader->header;
    Listing *listing =
        paste_add_listing(reader->paste, header->form, reader->file, reader->line->number, error);
    if (listing) {
        listing->group = group;
        listing->group_header_line = header_has(header, COLUMN_GROUP) ? reader->header_line : 0;
        listing->from_rpk = header->from_rpk;
        listing->shows_owners = header_shows_owners(header);
        listing->excerpt = reader->excerpt;
        listing->lacks_header = reader->header_assumed;
        g_hash_table_insert(reader->listing_by_group, (gpointer)group, listing);
    }
    return listing;
}

/* A partition that comes again starts the next snapshot, if it follows a break or was the first. */
static bool starts_snapshot(const PasteReader *reader, const Listing *listing, const RowCells *row)
{
    const char *topic = topic_of(reader, row);
    const ListedPartition *earlier =
        listing->form == FORM_OFFSETS ? paste_find_partition(reader->paste, listing->partitions,
                                                             topic, row->numbers[COLUMN_PARTITION])
                                      : NULL;
    return earlier && (!reader->follows_row ||
                       (earlier->line == listing->line &&
                        (reader->header_assumed || g_hash_table_size(listing->partitions) > 1)));
}

/* A header usually covers one group, but not once the output has been sorted or filtered. */
static Listing *listing_for(PasteReader *reader, const RowCells *row, GError **error)
{
    if (reader->header_assumed && reader->named_group) {
        reader->implied_group = g_steal_pointer(&reader->named_group);
    }
    Words group = row->cells[COLUMN_GROUP];
    const char *name = group.count ? paste_keep_words(reader->paste, group) : reader->implied_group;
    Listing *listing = g_hash_table_lookup(reader->listing_by_group, name);
    if (!listing || starts_snapshot(reader, listing, row)) {
        listing = start_listing(reader, name, error);
    }
    reader->listing = listing;
    return listing;
}

/* The tool may print no last newline, so a prompt can follow the client id in the same line. The
 * client id proper is then the start of the member id, or else that of the member above. */
static void drop_prompt(const Listing *listing, const char *id, char *client)
{
    const GPtrArray *members = listing->members;
    const ListedMember *above = members->len ? members->pdata[members->len - 1] : NULL;
    size_t length = 0;
    if (member_id_kind(id) == ID_CLASSIC && strlen(id) > UUID_LENGTH) {
        length = strlen(id) - UUID_LENGTH - 1;
        length = strncmp(client, id, length) == 0 ? length : 0;
    } else if (above && above->id == id && g_str_has_prefix(client, above->client)) {
        length = strlen(above->client);
    }
    if (length > 0 && strpbrk(client + length, "$#>%")) {
        client[length] = '\0';
    }
}

static ListedMember *store_member(Paste *paste, Listing *listing, const RowCells *row,
                                  GError **error)
{
    g_autofree char *client = words_join(row->cells[COLUMN_CLIENT]);
    const char *upgraded = last_word(row, COLUMN_UPGRADED);
    ListedMember named = {.id = paste_keep_words(paste, row->cells[COLUMN_ID]),
                          .instance = paste_keep_words(paste, row->cells[COLUMN_INSTANCE]),
                          .host = paste_keep_words(paste, row->cells[COLUMN_HOST]),
                          .client = client,
                          .protocol = strcmp(upgraded, "true") == 0    ? STATED_KIP848
                                      : strcmp(upgraded, "false") == 0 ? STATED_CLASSIC
                                                                       : STATED_NOTHING};
    /* The OWNER of Kafka 0.9 and 0.10 is the client id, an underscore and the host. */
    if (!named.host && strstr(named.id, "_/")) {
        named.host = strstr(named.id, "_/") + 1;
    }
    drop_prompt(listing, named.id, client);
    return paste_add_member(paste, listing, &named, error);
}

static bool store_offsets(PasteReader *reader, Listing *listing, const RowCells *row,
                          GError **error)
{
    ListedMember *owner = NULL;
    if (row->cells[COLUMN_ID].count &&
        !(owner = store_member(reader->paste, listing, row, error))) {
        return false;
    }
    const int64_t *numbers = row->numbers;
    if (numbers[COLUMN_PARTITION] == NO_NUMBER) {
        return true;
    }
    const char *topic = topic_of(reader, row);
    ListedPartition *partition =
        paste_add_partition(reader->paste, listing->partitions, topic, numbers[COLUMN_PARTITION],
                            reader->line->number, error);
    if (!partition) {
        return false;
    }
    partition->owner = owner;
    partition->stops_at_lag = row->lacks_owner && !(listing->from_rpk && reader->line->padded);
    if (owner) {
        owner->partitions++;
    }
    /* rpk prints -1 for an offset that it could not fetch, and for the lag that follows from it. */
    partition->committed = numbers[COLUMN_COMMITTED] < 0 ? NO_NUMBER : numbers[COLUMN_COMMITTED];
    partition->end = numbers[COLUMN_END] < 0 ? NO_NUMBER : numbers[COLUMN_END];
    partition->lag = listing->from_rpk && numbers[COLUMN_LAG] < 0 ? NO_NUMBER : numbers[COLUMN_LAG];
    partition->never_committed =
        row->cells[COLUMN_COMMITTED].count && numbers[COLUMN_COMMITTED] < 0;
    listed_partition_complete(partition);
    return true;
}

/* kafkactl shows no ids, and gives a member a row for each of its topics. */
static ListedMember *continued_member(const PasteReader *reader, const Listing *listing,
                                      const RowCells *row)
{
    if (header_has(&reader->header, COLUMN_ID) ||
        header_has(&reader->header, COLUMN_PARTITION_COUNT) || !listing->members->len) {
        return NULL;
    }
    ListedMember *above = listing->members->pdata[listing->members->len - 1];
    bool is_same = above->id == paste_keep_words(reader->paste, row->cells[COLUMN_ID]) &&
                   strcmp(above->host, last_word(row, COLUMN_HOST)) == 0;
    return is_same ? above : NULL;
}

static bool store_holdings(PasteReader *reader, Listing *listing, const RowCells *row,
                           GError **error)
{
    int64_t stated = row->numbers[COLUMN_PARTITION_COUNT];
    if (stated > AB_MAX_PARTITIONS) {
        return fail_input(error, "over the limit of %d partitions", AB_MAX_PARTITIONS);
    }
    ListedMember *member = continued_member(reader, listing, row);
    member = member ? member : store_member(reader->paste, listing, row, error);
    const char *assignment = last_word(row, COLUMN_ASSIGNMENT);
    int64_t held = 0;
    int64_t targets = 0;
    if (!member ||
        !read_assignment_cell(reader, assignment, listing->partitions, member, &held, error) ||
        !read_assignment_cell(reader, last_word(row, COLUMN_TARGET), listing->targets, member,
                              &targets, error)) {
        return false;
    }
    member->partitions += (int32_t)(stated == NO_NUMBER ? held : stated);
    return stated == NO_NUMBER || held == stated || !*assignment ||
           fail_input(error,
                      "#PARTITIONS is %d but the assignment lists %" G_GINT64_FORMAT
                      ", so they disagree; was the line cut, wrapped or edited?",
                      member->partitions, held);
}

static bool store_state(Paste *paste, Listing *listing, const RowCells *row, GError **error)
{
    if (row->numbers[COLUMN_MEMBER_COUNT] > AB_MAX_MEMBERS) {
        return fail_input(error, "over the limit of %d members", AB_MAX_MEMBERS);
    }
    listing->coordinator = paste_keep_words(paste, row->cells[COLUMN_COORDINATOR]);
    listing->strategy = paste_keep_words(paste, row->cells[COLUMN_STRATEGY]);
    listing->state = paste_keep_words(paste, row->cells[COLUMN_STATE]);
    listing->member_count = (int32_t)row->numbers[COLUMN_MEMBER_COUNT];
    return true;
}

/* Any sentence that ends in a number could be a redacted member, and any start of an id that ends
 * its row could be a redacted id, but hardly below rows that are not redacted. */
static bool is_out_of_place(const PasteReader *reader, const RowCells *row)
{
    const Header *header = &reader->header;
    const GPtrArray *members = reader->listing ? reader->listing->members : NULL;
    if (!members || !members->len || !row->cells[COLUMN_ID].count ||
        is_unredacted(last_word(row, COLUMN_ID), last_word(row, COLUMN_HOST))) {
        return false;
    }
    const ListedMember *above = members->pdata[members->len - 1];
    if (header->form != FORM_MEMBERS) {
        return header->columns[header->count - 1] == COLUMN_ID &&
               member_id_kind(above->id) != ID_REDACTED;
    }
    g_autofree char *group = words_join(row->cells[COLUMN_GROUP]);
    return is_unredacted(above->id, above->host) && g_strcmp0(group, reader->listing->group) != 0;
}

LineOutcome read_table_row(PasteReader *reader, GError **error)
{
    const Header *header = &reader->header;
    if (!header->count) {
        return LINE_OTHER;
    }
    g_auto(GStrv) words = split_row(reader->line->text, header);
    bool spaced_names = header_has(header, COLUMN_GROUP) && header->delimiter == ' ';
    RowCells row;
    if (!parse_row(reader, header, words_of(words), spaced_names ? MAX_GROUP_WORDS : 1, &row) ||
        (reader->may_be_noise && !is_plain(reader, header, &row))) {
        return LINE_OTHER;
    }
    if (is_out_of_place(reader, &row)) {
        return header_has(header, COLUMN_GROUP)
                   ? LINE_OTHER
                   : line_outcome(fail_input(error,
                                             "cannot tell whether this is a member, as it has "
                                             "no whole id or address; mend or remove the "
                                             "line, or redact all alike"));
    }
    Listing *listing = listing_for(reader, &row, error);
    if (!listing) {
        return LINE_FAILED;
    }
    return line_outcome(header->form == FORM_OFFSETS ? store_offsets(reader, listing, &row, error)
                        : header->form == FORM_MEMBERS
                            ? store_holdings(reader, listing, &row, error)
                            : store_state(reader->paste, listing, &row, error));
}
