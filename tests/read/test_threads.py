from dumps import at, inline, load_one, pull


def test_threads_follow_replies_even_to_a_missing_parent():
    comments = [
        inline("a", at(2), id=1),
        inline("b", at(2), id=2),
        inline("c", at(4), id=3, in_reply_to_id=1),
    ]
    comments += [inline(login, at(5), in_reply_to_id=99) for login in "de"]
    threads = load_one(pull(1, comments=comments))["timeline"][1:]
    assert [[c["actor"] for c in thread["comments"]] for thread in threads] == [["a", "c"], ["b"], ["d", "e"]]
    assert "resolved" not in threads[0]
