import pytest

from tests.importers.reading import Reading


def read(tmp_path, text, name="a.csv"):
    return Reading("rows", tmp_path / name, text)


def test_reddit_posts_are_the_owners_without_what_they_quote(tmp_path):
    reading = read(
        tmp_path,
        "id,permalink,date,ip,subreddit,gildings,title,url,body\n"
        'a,/a,2024-03-14 10:00:00 UTC,192.0.2.1,pottery,0,Glazes,,"&gt;Never test\nat all\n\nI do."\n'
        "b,/b,2024-03-14 10:01:00 UTC,192.0.2.1,pottery,0,Gone,,[removed]\n",
    )
    assert reading.said == [("quoted", ">Never test\nat all"), ("owner", "I do.")]
    assert (reading.entries[1].heading, reading.skipped) == ("Glazes", ["deleted"])
    assert "192.0.2.1" not in repr(reading.entries)


def test_reddits_log_of_addresses_is_not_stored(tmp_path):
    assert read(tmp_path, "date,ip\n2024-03-14 10:00:00 UTC,192.0.2.1\n", "ip_logs.csv").entries == []


def test_linkedins_two_ways_of_quoting_are_undone(tmp_path):
    shares = 'Date,ShareLink,ShareCommentary\n2024-03-14 10:00:00,x,"One.""\n""""\n""Say ""two""."\n'
    comments = 'Date,Link,Message\n2024-03-14 10:00:00,https://www.linkedin.com/x,"Yes,\nsay \\"two\\""\n'
    assert read(tmp_path, shares).own == ['One.\n\nSay "two".']
    assert read(tmp_path, comments).own == ['Yes,\nsay "two"']


def test_wechat_without_names_still_tells_the_owner(tmp_path):
    reading = read(
        tmp_path,
        "localId,TalkerId,Type,SubType,IsSender,CreateTime,Status,StrContent,StrTime\n"
        "1,1,1,0,0,1710421500,2,你好,\n2,1,1,0,1,1710421560,2,走吧,\n3,1,10000,0,1,1710421570,2,你撤回了一条消息,\n",
    )
    assert (reading.texts, reading.own, reading.skipped) == (["你好", "走吧"], ["走吧"], ["system notice"])


@pytest.mark.parametrize(
    "header",
    [
        "Betreff,Text,Von: (Name),Von: (Adresse),Von: (Typ),An: (Name),An: (Adresse),An: (Typ)",
        "Objet,Corps,De : (nom),De : (adresse),De : (type),À : (nom),À : (adresse),À : (type)",
        "件名,本文,差出人: (名前),差出人: (アドレス),差出人: (種類),宛先: (名前),宛先: (アドレス),宛先: (種類)",
    ],
)
def test_outlook_is_known_by_the_shape_of_its_header(tmp_path, header):
    history = "Von: Tomas <tomas@berg.example>\r\nGesendet: 13. März 2024 09:00\r\nBetreff: Ofen\r\n\r\nNie früh."
    people = "Mira,mira@okafor.example,SMTP,Tomas,tomas@berg.example,SMTP"
    reading = read(
        tmp_path, f'{header}\r\nAW: Ofen,"Freitag.\r\n\r\n{history}",{people}\r\nFW: Ofen,Fremd.,{people}\r\n'
    )
    [own] = [entry for entry in reading.entries if entry.own is None]
    assert (own.speaker, own.text, own.aliases, own.recipients) == (
        "Mira",
        "Freitag.",
        ("mira@okafor.example",),
        ("Tomas",),
    )


def test_outlooks_english_columns_may_come_in_any_order(tmp_path):
    reading = read(tmp_path, "From: (Type),From: (Address),From: (Name),Body\nSMTP,mira@okafor.example,Mira,Friday.\n")
    assert reading.said == [("Mira", "Friday.")]
