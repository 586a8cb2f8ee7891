#include "gate/driver/suspicion.h"

#include <math.h>

/* How the functions that have one word have fared. */
typedef struct {
    unsigned tries;
    unsigned failures;
} Record;

struct Suspicion {
    /* From a word to its Record. */
    GHashTable *records;
    /* By function, an array of its words' records. */
    GPtrArray *words;
    Record all;
};

static GPtrArray *list_words(GHashTable *records, const char *text)
{
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    GPtrArray *list = g_ptr_array_new();
    g_auto(GStrv) words = g_strsplit_set(text, " \t\n,()", -1);
    for (char **word = words; *word; word++) {
        Record *record = g_hash_table_lookup(records, *word);
        if (!record)
            g_hash_table_insert(records, g_strdup(*word), record = g_new0(Record, 1));
        if (g_hash_table_add(own, record))
            g_ptr_array_add(list, record);
    }
    return list;
}

Suspicion *suspicion_new(const IrFunction *const *functions, unsigned count)
{
    Suspicion *suspicion = g_new(Suspicion, 1);
    *suspicion = (Suspicion){g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                             g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(suspicion->words, list_words(suspicion->records, functions[i]->text));
    return suspicion;
}

void suspicion_free(Suspicion *suspicion)
{
    g_ptr_array_unref(suspicion->words);
    g_hash_table_unref(suspicion->records);
    g_free(suspicion);
}

void suspicion_learn(Suspicion *suspicion, unsigned function, bool has_failed)
{
    const GPtrArray *words = suspicion->words->pdata[function];
    suspicion->all.tries++;
    suspicion->all.failures += has_failed;
    for (unsigned i = 0; i < words->len; i++) {
        Record *record = words->pdata[i];
        record->tries++;
        record->failures += has_failed;
    }
}

/* The product of the words' rates of failure, each against that of all functions, as in a naive
 * Bayes classifier; here as a logarithm. */
static double score(const GPtrArray *words, double usual_rate)
{
    double sum = 0;
    for (unsigned i = 0; i < words->len; i++) {
        const Record *record = words->pdata[i];
        sum += log((record->failures / usual_rate + 1) / (record->tries + 1));
    }
    return sum;
}

static int compare_scores(const void *left, const void *right, void *context)
{
    const double *scores = context;
    double one = scores[*(const unsigned *)left];
    double other = scores[*(const unsigned *)right];
    return (one < other) - (one > other);
}

void suspicion_sort(const Suspicion *suspicion, unsigned *functions, unsigned count)
{
    g_autofree double *scores = g_new(double, suspicion->words->len);
    double usual_rate = (suspicion->all.failures + 1.0) / (suspicion->all.tries + 1);
    for (unsigned i = 0; i < count; i++)
        scores[functions[i]] = score(suspicion->words->pdata[functions[i]], usual_rate);
    g_qsort_with_data(functions, (int)count, sizeof *functions, compare_scores, scores);
}
