import pytest

from digital_twin.tasks import occasions

REQUESTS = {
    occasions.COMMIT: [
        *("Write a commit message", "commit this", "commit", "Commit and push", "ok, commit it", "git commit please"),
        *("Commit these changes to main", "Can you commit the staged files?", "fix the typo and commit"),
        *("Reword the last commit", "need a commit msg for this diff", "Commit this, then open a PR"),
        *("What should the commit message be?", "Commit message in repo kiln: review the vent code"),
    ],
    occasions.PULL_REQUEST: [
        *("Open a PR", "write the pull request description", "Draft a merge request for this branch", "PR title?"),
        *("Describe this PR", "Create an MR", "Write a summary for my pull request", "put up a draft PR"),
    ],
    occasions.REVIEW: [
        *("Review this diff", "review PR #12", "Do a code review", "Can you look over my changes?", "Review #481"),
        *("Review billing/money.py", "Give feedback on Wen's pull request", "Would I approve this PR?"),
        *("Write a PR review", "Review the last three commits", "Review this code:\n\nprice = 0.1  # commit this"),
    ],
    occasions.DECISION: [
        *("What would I decide?", "Would I pick Postgres here?", "Should we use Redis or SQLite?", "Help me choose"),
        *("What would I do about the late supplier?", "What's my stance on ORMs?", "Which one would I go with?"),
        *("Tell me what I’d choose", "Have I ever decided against a rewrite?"),
    ],
    None: [
        *("Commit this to memory", "Review my essay", "Do my weekly review", "I can't commit to Friday", ""),
        *("Should I commit to the lease?", "Write a review of this restaurant", "Review our code of conduct"),
        *("Write a blog post about code review", "Reply to Wen that I will review the PR", "Draft a PR pitch"),
        *("Send Mr Reyes the invoice", "Revert the last commit", "Why does git commit hang?", "Merge the PR"),
        *("Write a hook that checks commit messages", "Review the changes to my lease", "Review the dress code"),
        *("Review my film script", "Call db.commit() after the insert", "Make a commitment to run", "Write Mr Li"),
    ],
}


@pytest.mark.parametrize(("occasion", "asked"), [(name, each) for name, listed in REQUESTS.items() for each in listed])
def test_an_occasion_is_told_by_its_phrasing(occasion, asked):
    assert occasions.of(asked) == occasion
