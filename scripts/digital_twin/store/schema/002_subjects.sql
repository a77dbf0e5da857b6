-- A claim gains a subject, other words for it, a basis (said, inferred, counted) and a share (work, personal,
-- sensitive). `owner_share` is the owner's own choice, which outranks the agent's and the word list's.
ALTER TABLE observations ADD COLUMN subject TEXT;
ALTER TABLE observations ADD COLUMN also TEXT;
ALTER TABLE observations ADD COLUMN basis TEXT;
ALTER TABLE observations ADD COLUMN share TEXT;
ALTER TABLE observations ADD COLUMN owner_share TEXT;
-- Where a rule holds: project:PATH, writing:KIND or person:NAME. NULL is everywhere.
ALTER TABLE observations ADD COLUMN scope TEXT;
CREATE INDEX observations_by_subject ON observations (subject) WHERE subject IS NOT NULL;
CREATE INDEX stated_observations ON observations (status) WHERE origin = 'owner';

ALTER TABLE candidates ADD COLUMN subject TEXT;
ALTER TABLE candidates ADD COLUMN also TEXT;
ALTER TABLE candidates ADD COLUMN basis TEXT;
ALTER TABLE candidates ADD COLUMN share TEXT;

UPDATE observations SET basis = 'counted' WHERE id IN (SELECT observation_id FROM evidence WHERE kind = 'measured');

-- A line of the portrait is an observation with the status 'portrait'. It has no evidence, but links of the kind
-- 'cites' to the claims that it rests on, and it cannot outlive any of them.
CREATE TRIGGER portrait_line_goes_with_its_citation AFTER DELETE ON links WHEN old.kind = 'cites'
BEGIN
    DELETE FROM observations WHERE id = old.from_id;
END;
