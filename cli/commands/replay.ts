export default async function replay(): Promise<number> {
  return 2;
}
