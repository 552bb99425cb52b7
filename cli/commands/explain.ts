export default async function explain(): Promise<number> {
  return 2;
}
