// Times as people type them, with what each means on Friday 2026-03-27 at 11:00 in Berlin. They are model-written.

/** A phrase, and its first runs in Berlin's time: three, or all that it has. */
export const READ = table(`
in 5 min | 03-27 11:05
in half an hour | 03-27 11:30
in an hour | 03-27 12:00
in an hour and a half | 03-27 12:30
in 2 hours 30 minutes | 03-27 13:30
in 1.5 hours | 03-27 12:30
in three days | 03-30 11:00
in 2 weeks | 04-10 11:00
in 3 days at 14:00 | 03-30 14:00
20 minutes from now | 03-27 11:20
at noon | 03-27 12:00
at midnight | 03-28 00:00
at 17:45 | 03-27 17:45
at 9 | 03-28 09:00
at 9.30pm | 03-27 21:30
today at 9p | 03-27 21:00
end of day | 03-27 17:00
by EOD | 03-27 17:00
tomorrow end of day | 03-28 17:00
this afternoon | 03-27 15:00
this evening at 7 | 03-27 19:00
tonight at 8 | 03-27 20:00
tomorrow morning | 03-28 09:00
tomorrow afternoon | 03-28 15:00
tomorrow at noon | 03-28 12:00
tomorrow at 3pm | 03-28 15:00
tomorrow at 8 in the evening | 03-28 20:00
9am tomorrow | 03-28 09:00
the day after tomorrow | 03-29 09:00
day after tomorrow at 10 | 03-29 10:00
on Tuesday | 03-31 09:00
Tuesday at 10 | 03-31 10:00
next Monday at 9 | 03-30 09:00
next week on Tuesday 9am | 03-31 09:00
Wednesday next week at 2pm | 04-01 14:00
on April 15 | 04-15 09:00
April 15th at 4:30 pm | 04-15 16:30
on the 3rd of May | 05-03 09:00
1 Jan | 2027-01-01 09:00
2026-12-24 18:00 | 12-24 18:00
tomorrow at 9am PST | 03-28 17:00
tomorrow at 9 UTC | 03-28 10:00
tomorrow at 9 UTC+8 | 03-28 02:00
Monday 9am Tokyo time | 03-30 02:00
every day | 03-28 09:00, 03-29 09:00, 03-30 09:00
everyday at 8am | 03-28 08:00, 03-29 08:00, 03-30 08:00
each day at 18:15 | 03-27 18:15, 03-28 18:15, 03-29 18:15
every day at noon | 03-27 12:00, 03-28 12:00, 03-29 12:00
every day at midnight | 03-28 00:00, 03-29 00:00, 03-30 00:00
every day at 12am | 03-28 00:00, 03-29 00:00, 03-30 00:00
every day at 12pm | 03-27 12:00, 03-28 12:00, 03-29 12:00
every day at 9 and 17 | 03-27 17:00, 03-28 09:00, 03-28 17:00
every day at 9:30 and 5pm | 03-27 17:00, 03-28 09:30, 03-28 17:00
daily at 8am, 12pm and 6pm | 03-27 12:00, 03-27 18:00, 03-28 08:00
every night at 11 | 03-27 23:00, 03-28 23:00, 03-29 23:00
every afternoon at 3 | 03-27 15:00, 03-28 15:00, 03-29 15:00
every day at 6 in the morning | 03-28 06:00, 03-29 06:00, 03-30 06:00
every day until 29 March | 03-28 09:00, 03-29 09:00
every day until 31 January | 03-28 09:00, 03-29 09:00, 03-30 09:00
every day at 13:00 for 2 days | 03-27 13:00, 03-28 13:00
every day at 10 starting Monday | 03-30 10:00, 03-31 10:00, 04-01 10:00
every day at 10 from 1 April until 2 April | 04-01 10:00, 04-02 10:00
every day except Sunday | 03-28 09:00, 03-30 09:00, 03-31 09:00
every day except weekends at 8 | 03-30 08:00, 03-31 08:00, 04-01 08:00
every 2 days at 9 | 03-28 09:00, 03-30 09:00, 04-01 09:00
every other day at 7pm | 03-27 19:00, 03-29 19:00, 03-31 19:00
every three days at 10:00 | 03-28 10:00, 03-31 10:00, 04-03 10:00
every Monday to Friday at 9 | 03-30 09:00, 03-31 09:00, 04-01 09:00
every mon-fri at 17:00 | 03-27 17:00, 03-30 17:00, 03-31 17:00
every Friday through Sunday at 8pm | 03-27 20:00, 03-28 20:00, 03-29 20:00
weekdays at 8:30 | 03-30 08:30, 03-31 08:30, 04-01 08:30
at 9 on weekdays | 03-30 09:00, 03-31 09:00, 04-01 09:00
every weekday morning | 03-30 09:00, 03-31 09:00, 04-01 09:00
every business day at 4pm | 03-27 16:00, 03-30 16:00, 03-31 16:00
every weekday except Friday at 16:00 | 03-30 16:00, 03-31 16:00, 04-01 16:00
every weekday at 9 but not Tuesday | 03-30 09:00, 04-01 09:00, 04-02 09:00
every weekday at 9am EST | 03-27 14:00, 03-30 15:00, 03-31 15:00
every weekday at 9 (Asia/Shanghai) | 03-30 03:00, 03-31 03:00, 04-01 03:00
every Monday at 9 New York time | 03-30 15:00, 04-06 15:00, 04-13 15:00
every weekend at 10 | 03-28 10:00, 03-29 10:00, 04-04 10:00
on Mondays at 10 | 03-30 10:00, 04-06 10:00, 04-13 10:00
Tuesdays and Thursdays at 2pm | 03-31 14:00, 04-02 14:00, 04-07 14:00
every Tue/Thu 14:00 | 03-31 14:00, 04-02 14:00, 04-07 14:00
every Monday and every Wednesday | 03-30 09:00, 04-01 09:00, 04-06 09:00
every Sunday evening | 03-29 20:00, 04-05 20:00, 04-12 20:00
every week on Wednesday | 04-01 09:00, 04-08 09:00, 04-15 09:00
weekly on Friday at 4pm | 03-27 16:00, 04-03 16:00, 04-10 16:00
every other Friday | 04-03 09:00, 04-17 09:00, 05-01 09:00
every other Tuesday at 15:00 | 03-31 15:00, 04-14 15:00, 04-28 15:00
every 2 weeks on Monday at 14:00 | 03-30 14:00, 04-13 14:00, 04-27 14:00
every 3 weeks on Thursday | 04-02 09:00, 04-23 09:00, 05-14 09:00
fortnightly on Wednesday | 04-01 09:00, 04-15 09:00, 04-29 09:00
every other Monday starting 6 April | 04-06 09:00, 04-20 09:00, 05-04 09:00
every month on the 15th | 04-15 09:00, 05-15 09:00, 06-15 09:00
on the 1st of every month at 8am | 04-01 08:00, 05-01 08:00, 06-01 08:00
every 10th of the month | 04-10 09:00, 05-10 09:00, 06-10 09:00
on the first of each month | 04-01 09:00, 05-01 09:00, 06-01 09:00
monthly on the 1st and 15th | 04-01 09:00, 04-15 09:00, 05-01 09:00
every month on the 31st | 03-31 09:00, 04-30 09:00, 05-31 09:00
every month on the 15th and 31st | 03-31 09:00, 04-15 09:00, 04-30 09:00
every month on the 30th starting 1 January | 2027-01-30 09:00, 2027-02-28 09:00, 2027-03-30 09:00
the last day of each month | 03-31 09:00, 04-30 09:00, 05-31 09:00
at the end of every month at 17:00 | 03-31 17:00, 04-30 17:00, 05-31 17:00
last Friday of the month | 04-24 09:00, 05-29 09:00, 06-26 09:00
every first Monday of the month at 10 | 04-06 10:00, 05-04 10:00, 06-01 10:00
the second Tuesday of every month | 04-14 09:00, 05-12 09:00, 06-09 09:00
every month on the 1st and 3rd Wednesday | 04-01 09:00, 04-15 09:00, 05-06 09:00
the last working day of the month at 4pm | 03-31 16:00, 04-30 16:00, 05-29 16:00
every 3 months on the 1st | 04-01 09:00, 07-01 09:00, 10-01 09:00
every year on 30 January | 2027-01-30 09:00, 2028-01-30 09:00, 2029-01-30 09:00
every 4 July at noon | 07-04 12:00, 2027-07-04 12:00, 2028-07-04 12:00
annually on March 31st | 03-31 09:00, 2027-03-31 09:00, 2028-03-31 09:00
every year on 29 February | 2027-02-28 09:00, 2028-02-29 09:00, 2029-02-28 09:00
every hour | 03-27 12:00, 03-27 13:00, 03-27 14:00
every half hour | 03-27 11:30, 03-27 12:00, 03-27 12:30
every ten minutes | 03-27 11:10, 03-27 11:20, 03-27 11:30
every 90m | 03-27 12:30, 03-27 14:00, 03-27 15:30
半小时后 | 03-27 11:30
一个半小时后 | 03-27 12:30
1小时20分钟后 | 03-27 12:20
两小时后 | 03-27 13:00
3天后 | 03-30 09:00
两周后的上午10点 | 04-10 10:00
下个月15号 | 04-15 09:00
28号下午4点 | 03-28 16:00
下下周一 | 04-06 09:00
周五早上8点 | 04-03 08:00
晚上9点 | 03-27 21:00
今天下午5点 | 03-27 17:00
今晚8点 | 03-27 20:00
今天晚上十点半 | 03-27 22:30
明早7点 | 03-28 07:00
明天中午12点 | 03-28 12:00
明天中午1点 | 03-28 13:00
明晚 | 03-28 20:00
明天上午十点一刻 | 03-28 10:15
明天早上 | 03-28 09:00
后天上午10点 | 03-29 10:00
大后天 | 03-30 09:00
今晚12点 | 03-28 00:00
周三下午两点 | 04-01 14:00
下周五 | 04-03 09:00
下周日晚上7点 | 04-05 19:00
5月1日早上8点 | 05-01 08:00
2026年12月31日23:59 | 12-31 23:59
北京时间明天晚上8点 | 03-28 13:00
每天 | 03-28 09:00, 03-29 09:00, 03-30 09:00
每日18:30 | 03-27 18:30, 03-28 18:30, 03-29 18:30
每晚十点 | 03-27 22:00, 03-28 22:00, 03-29 22:00
每天中午 | 03-27 12:00, 03-28 12:00, 03-29 12:00
每天凌晨1点 | 03-28 01:00, 03-29 01:00, 03-30 01:00
每天早上9点和下午5点 | 03-27 17:00, 03-28 09:00, 03-28 17:00
每天下午2点和4点半 | 03-27 14:00, 03-27 16:30, 03-28 14:00
每天早上八点二十 | 03-28 08:20, 03-29 08:20, 03-30 08:20
每天9点到3月29日为止 | 03-28 09:00, 03-29 09:00
从下周一开始每天早上7点 | 03-30 07:00, 03-31 07:00, 04-01 07:00
每两天早上9点 | 03-28 09:00, 03-30 09:00, 04-01 09:00
每隔一天晚上8点 | 03-27 20:00, 03-29 20:00, 03-31 20:00
每周一到周五早上九点 | 03-30 09:00, 03-31 09:00, 04-01 09:00
每周一至五18点 | 03-27 18:00, 03-30 18:00, 03-31 18:00
工作日早上8点半 | 03-30 08:30, 03-31 08:30, 04-01 08:30
每个工作日除了周二 | 03-30 09:00, 04-01 09:00, 04-02 09:00
每周一三五晚上7点 | 03-27 19:00, 03-30 19:00, 04-01 19:00
每周五十点 | 04-03 10:00, 04-10 10:00, 04-17 10:00
每周二十一点 | 03-31 11:00, 04-07 11:00, 04-14 11:00
每星期天下午三点 | 03-29 15:00, 04-05 15:00, 04-12 15:00
每周末上午10点 | 03-28 10:00, 03-29 10:00, 04-04 10:00
每两周的周五 | 04-03 09:00, 04-17 09:00, 05-01 09:00
隔周三下午4点 | 04-01 16:00, 04-15 16:00, 04-29 16:00
每月1号和15号 | 04-01 09:00, 04-15 09:00, 05-01 09:00
每个月二十五日上午10点 | 04-25 10:00, 05-25 10:00, 06-25 10:00
每月31号 | 03-31 09:00, 04-30 09:00, 05-31 09:00
每月最后一天 | 03-31 09:00, 04-30 09:00, 05-31 09:00
每月底下午5点 | 03-31 17:00, 04-30 17:00, 05-31 17:00
每月第一个周一 | 04-06 09:00, 05-04 09:00, 06-01 09:00
每月最后一个周五 | 04-24 09:00, 05-29 09:00, 06-26 09:00
每年1月30日 | 2027-01-30 09:00, 2028-01-30 09:00, 2029-01-30 09:00
每半小时 | 03-27 11:30, 03-27 12:00, 03-27 12:30
每三个小时 | 03-27 14:00, 03-27 17:00, 03-27 20:00
`);

/** A phrase that could be misread, and words of the cause that is given. */
export const REFUSED = table(`
every day at 8 and 10pm | night or afternoon
every day at 9 and 5 | night or afternoon
every day at 25:00 | no such time
every weekday at 9am CST | several time zones
tomorrow at 9 IST | several time zones
every Monday at 9 and Friday at 10 | did not understand
every second Friday | did not understand
every other weekday | which days
every week at 9 | which days
every month | which days
every year on 30 February | never comes
every hour on weekdays | cron expression
every 2 hours between 9 and 17 | did not understand
every day at 9 except holidays | did not understand
every Monday in June | did not understand
every day until Christmas | did not understand
every day until 2020-01-01 | ends before
twice a day | did not understand
twice daily at 9 | did not understand
biweekly on Friday | did not understand
tomorrow at 9 or 10 | did not understand
tomorrow from 9am to 11am | span of time
tomorrow after lunch | did not understand
tomorrow at half past nine | did not understand
quarter to 10 tomorrow | did not understand
end of next week | which days
last Friday | which days
Monday and Wednesday at 9 | did not understand
每天三次 | did not understand
每周一次 | did not understand
每月初 | which days
每天9点到18点 | did not understand
每小时的第5分钟 | did not understand
2月30日 | no such day
这周一 | in the past
midnight tomorrow | two different days
every weekday at 9 in Tokyo | did not understand
一小时二十分钟后 | did not understand
tonight at 12 | two different days
周一和周三9点 | did not understand
农历八月十五日 | did not understand
`);

/** A sentence, its first runs, and what is left for the reminder. */
export const SENTENCES = table(`
every Monday at 9 to rotate the key that expires every 30 days | 03-30 09:00, 04-06 09:00, 04-13 09:00 | to rotate the key that expires every 30 days
every day at 9 and 17 to take the pills | 03-27 17:00, 03-28 09:00, 03-28 17:00 | to take the pills
every weekday except Friday stand up | 03-30 09:00, 03-31 09:00, 04-01 09:00 | stand up
every day until 29 March to water the plants | 03-28 09:00, 03-29 09:00 | to water the plants
to send the weekly report tomorrow at 9 | 03-28 09:00 | to send the weekly report
to send the invoices on the last day of each month | 03-31 09:00, 04-30 09:00, 05-31 09:00 | to send the invoices
tomorrow at 9 to move the server to Europe/Berlin | 03-28 09:00 | to move the server to Europe/Berlin
in 10 minutes to ask if 5pm EST suits | 03-27 11:10 | to ask if 5pm EST suits
at 5pm to book the room for Monday | 03-27 17:00 | to book the room for Monday
every Friday at 4pm: 10 push-ups | 03-27 16:00, 04-03 16:00, 04-10 16:00 | : 10 push-ups
at 12 lunch with Ann | 03-27 12:00 | lunch with Ann
tomorrow at 10 on-call handover | 03-28 10:00 | on-call handover
every Monday to sun the plants | 03-30 09:00, 04-06 09:00, 04-13 09:00 | to sun the plants
every Monday to monitor the queue | 03-30 09:00, 04-06 09:00, 04-13 09:00 | to monitor the queue
每周一到周五早上九点提醒我打卡 | 03-30 09:00, 03-31 09:00, 04-01 09:00 | 提醒我打卡
每天早上7点起床 | 03-28 07:00, 03-29 07:00, 03-30 07:00 | 起床
每周五下午5点写周报 | 03-27 17:00, 04-03 17:00, 04-10 17:00 | 写周报
明天下午3点到机场接人 | 03-28 15:00 | 到机场接人
明天10点检查每天的备份 | 03-28 10:00 | 检查每天的备份
`);

/** Sentences in which a part of the time would be left in the text. */
export const SPLIT = [
  "tomorrow to call Ann at 15:00",
  "at 9am to pay the rent on Tuesday",
  "at 8pm to take out the bins every Tuesday",
  "daily standup at 10",
  "every day at 9, 10 push-ups",
  "every Monday at 9 and Friday at 10 to stretch",
  "every day at 9 except holidays to stretch",
  "to stretch twice a day at 9",
  "tomorrow at 9 and 17 to stretch",
  "明天提醒我下午3点开会",
];

function table(text: string): string[][] {
  return text
    .trim()
    .split("\n")
    .map((line) => line.split(" | "));
}
