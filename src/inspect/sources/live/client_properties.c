#include "inspect/sources/live/client_properties.h"

#include <string.h>

#include "io/files.h"
#include "io/properties.h"

#define USE_A_TABLE "save what kafka-consumer-groups.sh --describe prints, and inspect that file"

enum {
    MAX_FILE_BYTES = 4 << 20,
};

static bool set(rd_kafka_conf_t *conf, const char *name, const char *value)
{
    char unused[1];
    return rd_kafka_conf_set(conf, name, value, unused, sizeof unused) == RD_KAFKA_CONF_OK;
}

/* Sets `name` from an option of the login module, whose value may be quoted either way or bare. */
static bool set_login_option(rd_kafka_conf_t *conf, const char *name, const char *jaas,
                             const char *option)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        "(\\w+)\\s*=\\s*(?|\"((?:[^\"\\\\]|\\\\.)*)\"|'((?:[^'\\\\]|\\\\.)*)'|([^\\s;]+))", 0, 0,
        NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(pattern, jaas, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *key = g_match_info_fetch(match, 1);
        if (strcmp(key, option) == 0) {
            g_autofree char *quoted = g_match_info_fetch(match, 2);
            g_autofree char *value = g_strcompress(quoted);
            return set(conf, name, value);
        }
    }
    return false;
}

static bool set_login(rd_kafka_conf_t *conf, const char *jaas, GError **error)
{
    if (!strstr(jaas, "PlainLoginModule") && !strstr(jaas, "ScramLoginModule")) {
        return fail_input(error, "only PlainLoginModule and ScramLoginModule are understood; for "
                                 "another mechanism, give librdkafka's sasl.* properties");
    }
    return (set_login_option(conf, "sasl.username", jaas, "username") &&
            set_login_option(conf, "sasl.password", jaas, "password")) ||
           fail_input(error, "expected username=\"...\" and password=\"...\"");
}

/* Continued lines join the text of a PEM file into one line, which OpenSSL cannot read. */
static bool set_pem(rd_kafka_conf_t *conf, const char *name, const char *text, GError **error)
{
    g_autoptr(GRegex) piece =
        g_regex_new("\\s*(-----[A-Z0-9 ]+-----|[^\\s-]{1,64})\\s*", 0, 0, NULL);
    g_autofree char *lines = g_regex_replace(piece, text, -1, 0, "\\1\n", 0, NULL);
    return (strstr(text, "-----BEGIN") && lines && set(conf, name, lines)) ||
           fail_input(error, "expected the text of a PEM file");
}

static bool set_trusted_text(rd_kafka_conf_t *conf, const char *text, GError **error)
{
    return set_pem(conf, "ssl.ca.pem", text, error);
}

static bool set_certificate_text(rd_kafka_conf_t *conf, const char *text, GError **error)
{
    return set_pem(conf, "ssl.certificate.pem", text, error);
}

static bool set_key_text(rd_kafka_conf_t *conf, const char *text, GError **error)
{
    return set_pem(conf, "ssl.key.pem", text, error);
}

typedef enum {
    STORE_UNREADABLE,
    STORE_PEM,
    STORE_JKS,
    STORE_PKCS12,
} StoreKind;

static StoreKind store_kind(const char *path, GError **error)
{
    g_autofree char *bytes = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, &bytes, NULL, NULL)) {
        (void)fail_input(error, "cannot read the file that it names");
        return STORE_UNREADABLE;
    }
    return strstr(bytes, "-----BEGIN")                   ? STORE_PEM
           : g_str_has_prefix(bytes, "\xFE\xED\xFE\xED") ? STORE_JKS
                                                         : STORE_PKCS12;
}

static bool set_truststore(rd_kafka_conf_t *conf, const char *path, GError **error)
{
    StoreKind kind = store_kind(path, error);
    return kind != STORE_UNREADABLE &&
           ((kind == STORE_PEM && set(conf, "ssl.ca.location", path)) ||
            fail_input(error,
                       "librdkafka cannot read a JKS or PKCS12 truststore; export it as PEM, "
                       "with keytool -list -rfc -keystore FILE >ca.pem, and name that"));
}

static bool set_keystore(rd_kafka_conf_t *conf, const char *path, GError **error)
{
    StoreKind kind = store_kind(path, error);
    return kind != STORE_UNREADABLE &&
           ((kind == STORE_PKCS12 && set(conf, "ssl.keystore.location", path)) ||
            (kind == STORE_PEM && set(conf, "ssl.key.location", path) &&
             set(conf, "ssl.certificate.location", path)) ||
            fail_input(error, "librdkafka cannot read a JKS keystore; convert it with keytool "
                              "-importkeystore -deststoretype pkcs12, or give a PEM file"));
}

static bool set_host_check(rd_kafka_conf_t *conf, const char *algorithm, GError **error)
{
    return set(conf, "ssl.endpoint.identification.algorithm", *algorithm ? algorithm : "none") ||
           fail_input(error, "expected https, none or nothing");
}

/* The Java client's properties that librdkafka spells otherwise. A store's contents give its type,
 * so the rows without a function need nothing done. */
static const struct {
    const char *name;
    bool (*set)(rd_kafka_conf_t *conf, const char *value, GError **error);
} JAVA_PROPERTIES[] = {
    {"sasl.jaas.config", set_login},
    {"ssl.truststore.location", set_truststore},
    {"ssl.truststore.certificates", set_trusted_text},
    {"ssl.truststore.type", NULL},
    {"ssl.keystore.location", set_keystore},
    {"ssl.keystore.certificate.chain", set_certificate_text},
    {"ssl.keystore.key", set_key_text},
    {"ssl.keystore.type", NULL},
    {"ssl.endpoint.identification.algorithm", set_host_check},
};

static bool check_mechanism(const char *name, const char *value, GError **error)
{
    if (g_str_has_prefix(name, "sasl.") &&
        (strstr(value, "AWS_MSK_IAM") || strstr(value, "msk.auth.iam"))) {
        return fail_input(error, "MSK's IAM login is not supported. Use the cluster's SCRAM or TLS "
                                 "listener, or " USE_A_TABLE);
    }
    bool is_oauth =
        g_str_has_prefix(name, "sasl.oauthbearer.") || strstr(value, "OAuthBearerLogin");
    g_autoptr(rd_kafka_conf_t) probe = rd_kafka_conf_new();
    if (is_oauth && !set(probe, "sasl.oauthbearer.method", "oidc")) {
        return fail_input(error, "this librdkafka was built without OIDC, as Debian's is. Build "
                                 "against one that has it, such as conda-forge's, or " USE_A_TABLE);
    }
    return true;
}

static bool apply(rd_kafka_conf_t *conf, const char *name, const char *value, GPtrArray *unused,
                  GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(JAVA_PROPERTIES); i++) {
        if (strcmp(name, JAVA_PROPERTIES[i].name) == 0) {
            return !JAVA_PROPERTIES[i].set || JAVA_PROPERTIES[i].set(conf, value, error);
        }
    }
    /* With a group.id, the client would be one step from joining that group. */
    char cause[512] = "";
    rd_kafka_conf_res_t result =
        g_regex_match_simple("^(group|partition|session|heartbeat|max\\.poll|fetch|auto)\\.", name,
                             0, 0)
            ? RD_KAFKA_CONF_UNKNOWN
            : rd_kafka_conf_set(conf, name, value, cause, sizeof cause);
    /* Java's admin client ignores a consumer's keys, whose values librdkafka may spell otherwise.
     */
    bool is_for_security = g_regex_match_simple("^(security|sasl|ssl)\\.", name, 0, 0);
    if (result == RD_KAFKA_CONF_UNKNOWN || (result == RD_KAFKA_CONF_INVALID && !is_for_security)) {
        g_ptr_array_add(unused, g_strdup(name));
        return true;
    }
    return result != RD_KAFKA_CONF_INVALID ||
           fail_input(error, "librdkafka %s does not %s", rd_kafka_version_str(),
                      strstr(cause, "not supported") ? "support it in this build"
                                                     : "accept its value");
}

bool client_properties_load(const char *path, rd_kafka_conf_t *conf, GString *warnings,
                            GError **error)
{
    g_autofree char *text = file_read_any_text(path, MAX_FILE_BYTES, error);
    if (!text) {
        return false;
    }
    g_autoptr(GArray) properties = properties_parse(text);
    g_autoptr(GPtrArray) unused = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < properties->len; i++) {
        const Property *property = &g_array_index(properties, Property, i);
        if (!property_name_is_plain(property->name)) {
            return fail_input(error, "%s:%d: expected a property, such as security.protocol=SSL",
                              path, property->line);
        }
        if (!check_mechanism(property->name, property->value, error) ||
            !apply(conf, property->name, property->value, unused, error)) {
            g_prefix_error(error, "%s:%d: %s: ", path, property->line, property->name);
            return false;
        }
    }
    for (guint i = 0; i < unused->len; i++) {
        g_string_append_printf(warnings, "%s: %s is not used.\n", path, (char *)unused->pdata[i]);
    }
    return true;
}
