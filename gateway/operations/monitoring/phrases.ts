import { translator } from "../../../runtime/core/language/phrase.ts";

export const say = translator({
  "The server's disk is full, with {0} MB left. Foyer still answers, but saves no more files. Delete some under Files in the companion, or free space on the server.":
    "服务器的磁盘已满，只剩 {0} MB。Foyer 仍会回答，但不再保存文件。请在 Foyer 网页的“文件”中删除一些文件，或在服务器上腾出空间。",
  "The server's disk is getting full, with {0} MB left. Soon Foyer will save no more files. Delete some under Files in the companion, or free space on the server.":
    "服务器的磁盘快满了，只剩 {0} MB。Foyer 很快将无法保存文件。请在 Foyer 网页的“文件”中删除一些文件，或在服务器上腾出空间。",
});
