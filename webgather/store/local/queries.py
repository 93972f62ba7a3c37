"""The index's schema, and clauses as Tantivy queries."""

from tantivy import FieldType, Occur, Query, Schema, SchemaBuilder
from xxhash import xxh3_64_hexdigest

from webgather.profiles.terms import LABEL_FIELDS, NUMBER_FIELDS, POSITION_FIELDS, TOKEN_FIELDS
from webgather.store.clauses import AnyOf, Boolean, Boost, Clause, Everything, Phrase, Prefix, Range, Term

PAGE_ID = "page_id"  # the page's row in SQLite

# An index that was built with other fields is built again.
LAYOUT = xxh3_64_hexdigest(repr((TOKEN_FIELDS, POSITION_FIELDS, LABEL_FIELDS, NUMBER_FIELDS)).encode())


def _schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_integer_field(PAGE_ID, indexed=True, fast=True)
    for field in TOKEN_FIELDS:
        recorded = "position" if field in POSITION_FIELDS else "freq"
        builder.add_text_field(field, tokenizer_name="whitespace", index_option=recorded)
    for field in LABEL_FIELDS:
        builder.add_text_field(field, fast=True, tokenizer_name="raw", index_option="basic")
    for field in NUMBER_FIELDS:
        builder.add_integer_field(field, fast=True)
    return builder.build()


SCHEMA = _schema()


def query_of(clause: Clause) -> Query:
    match clause:  # the first three are nearly all, and patterns that bind nothing match sooner
        case Term() if clause.field in TOKEN_FIELDS:
            return Query.term_query(SCHEMA, clause.field, clause.token, "freq")
        case Boost():
            return Query.boost_query(query_of(clause.clause), clause.weight)
        case Boolean():
            return _boolean(clause)
        case Term(field, value):
            return _unscored(Query.term_query(SCHEMA, field, value, "basic"))
        case Phrase(field, (token,)):  # Tantivy panics at a phrase of one token
            return query_of(Term(field, token))
        case Phrase(field, tokens, slop):
            return Query.phrase_query(SCHEMA, field, list(tokens), slop)
        case AnyOf(field, values):
            return _unscored(Query.term_set_query(SCHEMA, field, values))
        case Prefix(field, start):
            escaped = "".join(f"\\x{{{ord(character):x}}}" for character in start)
            return _unscored(Query.regex_query(SCHEMA, field, escaped + ".*"))
        case Everything() | Range(_, None, None):
            return _unscored(Query.all_query())
        case Range(field, low, high):
            last = None if high is None else high - 1
            return _unscored(Query.range_query(SCHEMA, field, FieldType.Integer, low, last))


def without_ranking(clause: Clause) -> Clause:
    """The same matches. Tantivy looks up every token in every segment, even when it only counts."""
    if isinstance(clause, Boolean) and (clause.must or clause.filters):
        return Boolean(
            filters=(*map(without_ranking, clause.must), *clause.filters), must_not=clause.must_not
        )
    return clause


def _boolean(clause: Boolean) -> Query:
    # To Tantivy, a lone NOT matches nothing.
    filters = clause.filters if clause.must or clause.should or clause.filters else (Everything(),)
    return Query.boolean_query(
        [
            *((Occur.Must, query_of(each)) for each in clause.must),
            *((Occur.Should, query_of(each)) for each in clause.should),
            *((Occur.Must, _unscored(query_of(each))) for each in filters),
            *((Occur.MustNot, query_of(each)) for each in clause.must_not),
        ]
    )


def _unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0.0)
