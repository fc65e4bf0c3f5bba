/** Each person has a time zone and a language, and a schedule for the end of a month skips no month. */
export const times = `
-- What the platform says of an account, and what its person has chosen.
ALTER TABLE accounts ADD COLUMN timezone TEXT;
ALTER TABLE accounts ADD COLUMN language TEXT;
ALTER TABLE people ADD COLUMN timezone TEXT;
ALTER TABLE people ADD COLUMN language TEXT;

-- The 29th, 30th or 31st of every month becomes the last of the days from the 28th to that one.
WITH
  fields (id, minute, rest) AS (
    SELECT id, substr(cron, 1, instr(cron, ' ') - 1), substr(cron, instr(cron, ' ') + 1)
    FROM (SELECT id, definition ->> '$.timing.cron' AS cron FROM schedules)),
  monthly (id, minute, hour, day) AS (
    SELECT id, minute, substr(rest, 1, length(rest) - 7), CAST(substr(rest, -6, 2) AS INTEGER) FROM fields
    WHERE substr(rest, -7) IN (' 29 * *', ' 30 * *', ' 31 * *'))
UPDATE schedules SET definition = json_set(json_remove(definition, '$.timing.cron'),
  '$.timing.rule', 'FREQ=MONTHLY;BYMONTHDAY=' || substr('28,29,30,31', 1, 3 * (day - 27) - 1) || ';BYSETPOS=-1',
  '$.timing.firstDay', '2026-01-01',
  '$.timing.times', json_array(printf('%02d:%02d', hour, minute)))
FROM monthly
WHERE monthly.id = schedules.id AND minute || hour NOT GLOB '*[^0-9]*';
`;
