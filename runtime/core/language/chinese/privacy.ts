export const privacy = {
  "I had to stop, because someone's data was erased from this conversation. Please ask again.":
    "这段对话中有人的数据已被删除，我只好停下。请再问一次。",
  "Nothing was done, because it was no longer possible: {0}": "没有执行，因为已经无法执行：{0}",
  "Nothing was done, because what it would change is no longer as it was when this was asked.":
    "没有执行，因为要修改的内容在提出请求之后已经变了。",
  "Nothing was done, because the asker is no longer allowed to do this.":
    "没有执行，因为请求者已不再有权这样做。",
  "Nothing was done, because the request was stopped before it could run.":
    "没有执行，因为请求在执行前已被停止。",
  "That schedule is private to its author. You can pause or delete it, but not change it.":
    "这个定时任务是作者私人的。你可以暂停或删除它，但不能修改。",
};
