"""The conversion of ElementTree's elements to mammoth's."""

from io import BytesIO
from xml.etree.ElementTree import fromstring

from mammoth.docx import office_xml

from puzzle.formats.files.word.elements import convert_element

PARAGRAPH = b"""<w:p xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"
  xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:x="urn:other">
  <w:r w:id="1" x:id="2" id="3"><w:t xml:space="preserve"> egg &amp; </w:t></w:r>
  <mc:AlternateContent><mc:Choice><x:shape/></mc:Choice>
    <mc:Fallback><w:r><w:t>larva</w:t></w:r></mc:Fallback></mc:AlternateContent>
  <mc:AlternateContent/><plain/>
</w:p>"""


def test_conversion_equals_that_of_mammoth():
    assert convert_element(fromstring(PARAGRAPH)) == office_xml.read(BytesIO(PARAGRAPH))
