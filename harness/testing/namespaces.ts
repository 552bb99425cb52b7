import { execaSync } from 'execa';

const works = !execaSync(
  'unshare',
  ['--map-root-user', '--mount', '--net', '--pid', '--fork', '--mount-proc', 'true'],
  { reject: false },
).failed;

/** For `beforeEach`, or the first line of a test. */
export function needsNamespaces({ skip }) {
  if (!works && process.env.REQUIRE_NAMESPACES) throw new Error('this machine gives no user namespaces');
  skip(!works, 'needs `unshare` and user namespaces, which this machine does not give');
}
