import protobuf from "protobufjs";

const Frame = protobuf
  .parse(`
    syntax = "proto2";
    message Header { required string key = 1; required string value = 2; }
    message Frame {
      required uint64 SeqID = 1;
      required uint64 LogID = 2;
      required int32 service = 3;
      required int32 method = 4;
      repeated Header headers = 5;
      optional bytes payload = 8;
    }`)
  .root.lookupType("Frame");
// The SDK takes 64-bit support out of protobufjs when it loads, so the codec has to be built before that.
Frame.setup();

export const SERVICE = 7;
export const CONTROL = 0;
export const DATA = 1;

export function encode(method: number, fields: Record<string, string | number>, payload: Buffer | string) {
  const headers = Object.entries(fields).map(([key, value]) => ({ key, value: String(value) }));
  const frame = { SeqID: 1, LogID: 1, service: SERVICE, method, headers, payload: Buffer.from(payload) };
  return Frame.encode(frame).finish();
}

export function decode(bytes: Buffer) {
  const { service, headers, payload } = Frame.decode(bytes);
  const fields = Object.fromEntries(headers.map(({ key, value }) => [key, value]));
  return { service, headers: fields, payload: String(payload) };
}
