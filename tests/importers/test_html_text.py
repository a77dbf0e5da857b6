import pytest

from digital_twin.importers.html_text import html_to_text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>One<br>two</p><p>un<b>glazed</b> &amp; wet</p>", "One\ntwo\n\nunglazed & wet"),
        ("<div>One</div>\n<div>two</div>", "One\ntwo"),
        ("<b>One</b> <i>two</i> R&D", "One two R&D"),
        ("a<blockquote>x<blockquote>y</blockquote>z</blockquote>b", "a\n\nb"),
        ("a<blockquote>never closed<p>x", "a"),
        ('a<div class="x_gmail_quote"><div>x</div>y</div><div id="Signature">z</div>', "a"),
        ('a<div id="divRplyFwdMsg">From: x</div><div>history</div>', "a"),
        ("<style>p{}</style><script>x</script><!-- y --><![odd]>a", "a"),
        ("<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>", "a b\nc"),
    ],
)
def test_only_the_authors_text_is_kept(markup, text):
    assert html_to_text(markup) == text


@pytest.mark.parametrize("hostile", ["<div>", "<a ", "<!--", "<![x"])
def test_absurd_markup_is_survived(hostile):
    assert html_to_text("kept" + hostile * 20_000) == "kept"
