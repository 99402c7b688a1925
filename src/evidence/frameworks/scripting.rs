//! pytest and unittest; Jest, Vitest, Mocha and node:test; RSpec and Minitest.

use super::Role::{
    Assert, Class, Fixture, Focus, Function, GroupCall, Setup, Skip, SkipIf, Test, TestCall,
};
use super::{Language, Syntax, row};

#[rustfmt::skip]
pub static PYTHON: Language = Language::new(Syntax::Python, &["py"], &[
    row(Function, "def NAME (", "async def load():", "# def load():"),
    row(Class, "^ class NAME", "class Totals:", "'class Totals'"),
    row(Test, "def test*", "def test_total():", "def _test_total():"),
    row(Fixture, "@ .. fixture", "@pytest.fixture", "fixture = 1"),
    row(Setup, "def setUp|setUpClass|setUpModule|asyncSetUp|setup_method|setup_class", "def setUp(self):", "def set_up():"),
    row(Setup, "autouse = True", "@fixture(autouse=True)", "@fixture(autouse=False)"),
    row(SkipIf, "@ .. xfail ( !reason|strict|raises|run|)", "@pytest.mark.xfail(WINDOWS)", "@pytest.mark.xfail(reason='x')"),
    row(Skip, "@ skip|expectedFailure", "@skip('later')", "@skipper"),
    row(Skip, "@ unittest|mark . skip|xfail|expectedFailure", "@unittest.skip('later')", "@unittest.mock.patch('a')"),
    row(Skip, "@ pytest . mark . skip|xfail", "@pytest.mark.xfail", "@pytest.mark.slow"),
    row(SkipIf, "@ skip*", "@skip_on_windows", "@slow"),
    row(SkipIf, "@ WORD . skip*", "@unittest.skipUnless(a, 'b')", "@mock.patch('skip')"),
    row(SkipIf, "@ pytest . mark . skip*", "@pytest.mark.skipif(a)", "slow = pytest.mark.skipif(a)"),
    row(Skip, "pytestmark = .. skip|xfail", "pytestmark = [mark.slow, mark.skip]", "pytestmark = mark.slow"),
    row(SkipIf, "pytestmark = .. skipif", "pytestmark = pytest.mark.skipif(a)", "pytestmark = a\nskipif(b)"),
    row(Skip, "pytest|self . skip|xfail|skipTest (", "self.skipTest('later')", "reader.skip(1)"),
    row(SkipIf, "pytest . importorskip", "pytest.importorskip('yaml')", "pytest.approx(1)"),
    row(Skip, "raise .. SkipTest", "raise unittest.SkipTest('later')", "except SkipTest:"),
    row(Skip, "^ __test__ = False", "__test__ = False", "__test__ = True"),
    row(Assert, "assert", "assert total == 1", "'assert total'"),
    row(Assert, "assert*|_assert*|check_*|_check*|verify_*|expect (", "self.assertEqual(a, 1)", "assertions = 1"),
    row(Assert, "pytest|self . raises|warns|deprecated_call|fail (", "with pytest.raises(Error):", "job.fail()"),
]);

#[rustfmt::skip]
pub static JAVASCRIPT: Language = Language::new(Syntax::JavaScript, &["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"], &[
    row(Function, "function NAME (|<", "function load() {}", "function () {}"),
    row(Function, "const|let|var NAME = async|function", "const load = async () => {}", "const load = 1"),
    row(Function, "const|let|var NAME = (..) =>|:", "const load = (a) => {}", "const sum = (a + b)"),
    row(GroupCall, "NO_DOT describe|context|suite|xdescribe|xcontext|fdescribe (", "describe('a', f)", "table.describe('a')"),
    row(GroupCall, "NO_DOT describe|context|suite . only|skip*|runIf|each|for|concurrent|sequential|todo", "describe.each(a)('b', f)", "context.get('a')"),
    row(GroupCall, "NO_DOT test . describe", "test.describe('a', f)", "test.step('a', f)"),
    row(TestCall, "NO_DOT it|test|specify|xit|xtest|xspecify|fit (", "it('adds', f)", "pattern.test('a')"),
    row(TestCall, "NO_DOT it|test|xit|xtest|fit . only|skip*|runIf|if|each|for|concurrent|sequential|serial|todo|fail*|fixme", "test.each(a)('b', f)", "test.beforeEach(f)"),
    row(Skip, "NO_DOT xit|xtest|xspecify|xdescribe|xcontext (|.", "xit('adds', f)", "exit(1)"),
    row(SkipIf, "NO_DOT test . skip|fixme ( !STRING|)", "test.skip(isMobile, 'why')", "test.skip('adds', f)"),
    row(Skip, "NO_DOT it|test|describe|context|suite . skip|todo|failing|fails|fixme (|.", "it.skip('adds', f)", "const run = ok ? it : it.skip"),
    row(Skip, "NO_DOT it|test|describe . concurrent|sequential|serial|describe . skip|todo|fixme", "it.concurrent.skip('a', f)", "it.concurrent('a', f)"),
    row(SkipIf, "NO_DOT it|test|describe|suite . skipIf|runIf|if", "it.skipIf(ci)('a', f)", "it.each(a)('b', f)"),
    row(Skip, "NO_DOT it|test|describe|suite ( STRING , { .. skip|todo : true|STRING", "test('a', { skip: true }, f)", "test('a', { skip: false }, f)"),
    row(SkipIf, "NO_DOT it|test|describe|suite ( STRING , { .. skip : !false", "test('a', { skip: isCi }, f)", "test('a', () => { f({ skip: 1 }) })"),
    row(Skip, "NO_DOT this|t|ctx|context . skip|todo (", "this.skip()", "query.skip(10)"),
    row(Focus, "NO_DOT it|test|describe|context|suite . only", "it.only('adds', f)", "list.only()"),
    row(Focus, "NO_DOT it|test|describe . concurrent|serial|describe . only", "test.describe.only('a', f)", "test.describe('a', f)"),
    row(Focus, "NO_DOT fit|fdescribe ( STRING ,", "fit('adds', f)", "fit(points)"),
    row(Assert, "expect*|assert*|verify*|check* (|<", "expect(total).toBe(1)", "const expected = 1"),
    row(Assert, "NO_DOT assert|should . WORD (|.", "assert.equal(total, 1)", "import assert from 'assert'"),
    row(Assert, "expect . soft|poll|element|unreachable (", "expect.soft(a).toBe(1)", "expect.any(Number)"),
    row(Assert, ". should .|(", "total.should.equal(1)", "should = 1"),
    row(Assert, "NO_DOT t . is|not|ok|notOk|true|false|*Equal|equal|same|match|throws*|like|snapshot (", "t.is(total, 1)", "t.plan(2)"),
]);

#[rustfmt::skip]
pub static RUBY: Language = Language::new(Syntax::Ruby, &["rb"], &[
    row(Function, "^ def NAME", "def load", "undef load"),
    row(Class, "^ class|module NAME", "class TotalTest", "total.class Foo"),
    row(GroupCall, "^ describe|context|feature|xdescribe|xcontext|fdescribe|fcontext|shared_examples*|shared_context STRING|WORD|(|:", "describe Total do", "context = 1"),
    row(GroupCall, "^ RSpec . describe|xdescribe|feature|shared_examples*", "RSpec.describe Total do", "RSpec.configure do"),
    row(TestCall, "^ it|its|specify|example|scenario|test|should|xit|xspecify|xexample|xscenario|fit STRING|do|{|(", "it 'adds' do", "it = 1"),
    row(TestCall, "^ skip|pending STRING do", "pending 'adds' do", "pending 'why'"),
    row(Test, "def test_*", "def test_total", "def testing"),
    row(Setup, "def setup", "def setup", "def set_up"),
    row(Skip, "^ xit|xspecify|xexample|xscenario|xdescribe|xcontext", "xit 'adds' do", "exit 1"),
    row(Skip, "^ skip|pending|omit !.|,|:|=", "skip 'later'", "pending = 1"),
    row(Skip, "before .. { skip|pending !.|:|=", "before { skip }", "before { skip = 1 }"),
    row(Skip, "^ it|specify|describe|context|RSpec .. , : skip|pending", "it 'adds', :skip do", "it { is_expected.to be :skip }"),
    row(Skip, "^ it|specify|describe|context|RSpec .. , skip|pending : true|STRING", "it 'adds', skip: true do", "it 'adds', skip: false do"),
    row(SkipIf, "^ it|specify|describe|context|RSpec .. , skip|pending|if|unless : !false", "it 'adds', if: ci do", "it 'adds', slow: true do"),
    row(Focus, "^ fit|fdescribe|fcontext STRING|WORD|{", "fit 'adds' do", "fit = 1"),
    row(Focus, "^ it|specify|describe|context .. , : focus", "it 'adds', :focus do", "it 'keeps focus' do"),
    row(Focus, "^ it|specify|describe|context .. focus : true", "it 'adds', focus: true do", "it 'adds', focus: false do"),
    row(Assert, "NO_DOT expect|expect_* (|{|do", "expect(total).to eq 1", "expected = 1"),
    row(Assert, "is_expected|should|should_not|should_receive|must_*|wont_*|flunk", "total.must_equal 1", "total.mustard"),
    row(Assert, "assert|assert_*|refute|refute_*", "assert_equal 1, total", "assertion = 1"),
]);
