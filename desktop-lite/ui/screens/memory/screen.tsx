export default function Screen(): null {
  return null;
}
