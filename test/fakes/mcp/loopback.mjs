// For `node --import`: a program that would listen on every interface listens on loopback alone, and says where.
import dns from "node:dns";
import { Server } from "node:net";

const { listen } = Server.prototype;
const { lookup } = dns;

Server.prototype.listen = function (port, ...rest) {
  this.once("listening", () => console.error(`port=${this.address().port}`));
  // Callers who name no host read the port straight away, and a look-up would put the binding off.
  dns.lookup = (address, options, done) =>
    options.all ? done(null, [{ address, family: 4 }]) : done(null, address, 4);
  try {
    return listen.call(
      this,
      Number(port),
      "127.0.0.1",
      ...rest.filter((given) => typeof given === "function"),
    );
  } finally {
    dns.lookup = lookup;
  }
};
