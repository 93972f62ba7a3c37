"""From a document to its resource profile."""

from collections.abc import Sequence

from msgspec.structs import replace
from xxhash import xxh3_128_hexdigest

from webgather.documents.lines import unpadded
from webgather.profiles.bilingual import split_languages
from webgather.profiles.categories.subject import subject_of
from webgather.profiles.descriptor import rank_passages
from webgather.profiles.fingerprint import enclosures, fingerprint
from webgather.profiles.keywords import count_words
from webgather.profiles.knowledge import Knowledge
from webgather.profiles.passages import Passage, divide
from webgather.profiles.privacy import mask_document, mask_ids
from webgather.profiles.summary import summarise
from webgather.profiles.watch import found_words
from webgather.records.capture import Capture, Visit
from webgather.records.document import Document
from webgather.records.profile import Part, Profile
from webgather.text.language import language_of, mix_of


def describe(
    document: Document,
    capture: Capture,
    visit: Visit,
    knowledge: Knowledge,
    *,
    anchors: Sequence[str] = (),
    inlinks: int = 0,
) -> Profile:
    """`anchors` and `inlinks` are of the links that lead to the page."""
    document, masked_ids = prepared(document)
    title = document.title
    body = "\n".join([block.text for block in document.blocks])
    main, frame, prose = divide(document.blocks, knowledge.segmenter)
    subject = subject_of(document.url, title, prose, knowledge.segmenter)
    keywords = knowledge.keywords.pick(subject.counts, title, prose)
    choice = knowledge.categories.choose(subject)
    mix = mix_of(f"{subject.title}\n{subject.text}")
    shares = split_languages(mix, prose, knowledge.segmenter)
    lines = [passage.folded for passage in main] + enclosures(document)
    return Profile(
        url=document.url,
        id=xxh3_128_hexdigest(document.url.encode()),
        title=title,
        text="\n".join([passage.block.text for passage in main]),
        body=body,
        summary=summarise(document, prose, keywords),
        descriptor=rank_passages(title, main, frame),
        keywords=keywords,
        language=mix.language,
        category=choice.category if choice else None,
        size=capture.listed_size or len(capture.body),
        updated_at=capture.modified_at or visit.changed_at,
        first_seen_at=visit.first_seen_at,
        last_visit_at=visit.last_visit_at,
        ttl_seconds=visit.ttl_seconds,
        source=capture.source,
        filetype=document.filetype,
        site_name=document.site_name,
        published_at=document.published_at,
        author=document.author or None,
        images=document.images,
        fields=document.fields,
        watch_words=found_words(f"{title}\n{body}", knowledge.watch_words),
        parts=tuple(_part(language, title, share, knowledge) for language, share in shares.items()),
        anchors=tuple(map(mask_ids, anchors)),
        inlinks=inlinks,
        fingerprint=fingerprint(subject.title, lines, document.published_at),
        template=document.template,
        masked_ids=masked_ids,
        restricted=capture.restricted,
        knowledge=knowledge.revision,
    )


def prepared(document: Document) -> tuple[Document, int]:
    """With its padded words closed up and its ID numbers masked, and how many of those it had."""
    text = "\n".join([document.title, *[block.text for block in document.blocks]])
    if len(unpadded(text)) < len(text):
        blocks = (
            replace(
                block,
                text=unpadded(block.text),
                anchors=tuple(map(unpadded, block.anchors)),
                stressed=tuple(map(unpadded, block.stressed)),
            )
            for block in document.blocks
        )
        document = replace(
            document, title=unpadded(document.title), author=unpadded(document.author), blocks=tuple(blocks)
        )
    return mask_document(document)


def _part(language: str, title: str, passages: Sequence[Passage], knowledge: Knowledge) -> Part:
    title = title if language_of(title) == language else ""
    counts = count_words(title, passages, knowledge.segmenter)
    return Part(language, rank_passages(title, passages), knowledge.keywords.pick(counts, title, passages))
