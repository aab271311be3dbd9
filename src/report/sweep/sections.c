#include "report/sweep/sections.h"

#include "plot/plot_words.h"
#include "protocol/descriptor.h"

const char *report_shape_text(const Report *report, Span shape)
{
    const char *text =
        notes_find(report->manifest->shapes, cell_key(report->table, shape.cells[0], KEY_SHAPE));
    bool is_resized = *cell_key(report->table, shape.cells[0], KEY_TOPIC_SIZE) != '\0';
    g_autofree char *words = plot_words_shape(text ? text : "", is_resized);
    return g_intern_string(words);
}

bool report_has_only_replays(const Report *report)
{
    const CellTable *table = report->table;
    return table->levels[KEY_EVENT]->len == 1 &&
           event_is_replay(cell_event(table, table->cells->pdata[0]));
}

Style report_style(const Report *report, const char *assignor)
{
    guint index = 0;
    bool swept = g_ptr_array_find(report->table->levels[KEY_ASSIGNOR], assignor, &index);
    return swept ? report->styles[index] : (Style){"#0B5FA5", MARKER_CIRCLE, .variant = 0};
}

char *report_assignor_name(const Report *report, const char *assignor)
{
    return g_strconcat(assignor,
                       assignor == report->review->today[KEY_ASSIGNOR] ? TODAY_SUFFIX : "", NULL);
}

const ShapeReview *report_shape(const Report *report, const Cell *cell)
{
    return report->review->shapes->pdata[cell->at[KEY_SHAPE]];
}

bool report_shows_runtime(const Report *report)
{
    return report->review->lead->question == QUESTION_ASSIGNOR || review_was_timed(report->review);
}

bool report_shows_assignor(const Report *report, const char *assignor)
{
    return report->review->lead->question != QUESTION_CAPACITY ||
           report->table->levels[KEY_ASSIGNOR]->len == 1 ||
           !assignor_has(assignor, TRAIT_YARDSTICK);
}
