"""Reading each format back, as a referee's program would."""

import io
import zipfile
from urllib.request import urlopen

import docx
import lxml.html
from pypdf import PdfReader


def pdf_pages(data):
    return [page.extract_text() for page in PdfReader(io.BytesIO(data)).pages]


def text_of(data, suffix):
    if suffix == "pdf":
        return "\n".join(pdf_pages(data))
    if suffix == "html":
        return lxml.html.fromstring(data.decode()).body.text_content()
    return "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(data)).element.body.xpath(".//w:p"))


def squeezed(text):
    """Without blanks, as a line may break anywhere."""
    return "".join(text.split())


def attachment_of(data, suffix):
    if suffix == "pdf":
        return PdfReader(io.BytesIO(data)).attachments["study.toml"][0].decode()
    if suffix == "docx":
        return zipfile.ZipFile(io.BytesIO(data)).read("study.toml").decode()
    (address,) = lxml.html.fromstring(data.decode()).xpath(
        "//a[@download='study.toml'][starts-with(@href, 'data:')]/@href"
    )
    with urlopen(address) as stream:
        return stream.read().decode()


def listing_of(data, suffix):
    text = text_of(data, suffix)
    return text[text.index("format = 3\n") :]
