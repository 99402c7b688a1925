//! Go, with testify and Ginkgo; Rust; JUnit, in Java and Kotlin; xUnit, NUnit and MSTest.

use super::Role::{
    Assert, Class, Focus, Function, GroupCall, Setup, Skip, SkipIf, Test, TestByName, TestCall,
};
use super::{Language, Syntax, row};

#[rustfmt::skip]
pub static GO: Language = Language::new(Syntax::Go, &["go"], &[
    row(Function, "^ func NAME (|[", "func load() {}", "load := func() {}"),
    row(Function, "^ func (..) NAME (", "func (s *Suite) load() {}", "func() { load() }"),
    row(GroupCall, "NO_DOT Describe|Context|When|XDescribe|PDescribe|FDescribe ( STRING",
        "Describe(\"a\", f)", "r.Context()"),
    row(TestCall, "NO_DOT It|XIt|PIt|FIt ( STRING", "It(\"adds\", f)", "It(a)"),
    row(Test, "func Test*|Fuzz* ( .. T|F )",
        "func TestTotal(t *testing.T) {}", "func TestMain(m *testing.M) {}"),
    row(Test, "func (..) Test* ( ) {",
        "func (s *Suite) TestTotal() {}", "func (s *Suite) Tested() bool {}"),
    row(Setup, "func (..) SetupTest|SetupSuite",
        "func (s *Suite) SetupTest() {}", "func Setup() {}"),
    row(Skip, "t|tb|f|tt . Skip|Skipf|SkipNow (", "t.Skip(\"later\")", "reader.Skip(1)"),
    row(Skip, "T ( ) . Skip*", "s.T().Skip()", "s.T().Log()"),
    row(Skip, "NO_DOT XIt|PIt|XDescribe|PDescribe|Skip ( STRING",
        "XIt(\"adds\", f)", "It(\"adds\", f)"),
    row(SkipIf, "skip*|Skip* ( t", "skipOnWindows(t)", "skipSpaces(text)"),
    row(Skip, "^ go : build ignore", "//go:build ignore", "//go:build linux"),
    row(Focus, "NO_DOT FIt|FDescribe ( STRING", "FIt(\"adds\", f)", "It(\"adds\", f)"),
    row(Assert, "t|tb|f|tt . Error|Errorf|Fatal|Fatalf|Fail|FailNow (",
        "t.Errorf(\"wrong\")", "err.Error()"),
    row(Assert, "assert|require|is|qt . !New WORD (", "assert.Equal(t, 1, total)", "assert.New(t)"),
    row(Assert, "s|suite . Equal*|NotEqual|True|False|Nil|NotNil|NoError|Len|Empty|Require (",
        "s.Equal(1, total)", "s.Load()"),
    row(Assert, "assert*|Assert*|check*|verify*|expect*|require*|Expect (",
        "assertTotal(t, 1)", "expected := 1"),
]);

#[rustfmt::skip]
pub static RUST: Language = Language::new(Syntax::Rust, &["rs"], &[
    row(Function, "fn NAME", "fn load() {}", "let f: fn(u8);"),
    row(Class, "mod NAME {", "mod tests {}", "mod tests;"),
    row(Test, "# [ test|*_test|rstest|test_case|quickcheck|proptest ]|(",
        "#[test]", "#[cfg(test)]"),
    row(Test, "# [ WORD : : test", "#[tokio::test]", "#[tokio::main]"),
    row(Skip, "# [ ignore", "#[ignore = \"slow\"]", "/// ```ignore"),
    row(SkipIf, "# [ cfg_attr ( .. , ignore",
        "#[cfg_attr(miri, ignore)]", "#[cfg_attr(test, derive(Debug))]"),
    row(Skip, "cfg ( any ( ) )", "#[cfg(any())]", "#[cfg(any(unix))]"),
    row(Skip, "cfg ( false|FALSE )", "#[cfg(false)]", "#[cfg(test)]"),
    row(Assert, "assert*|prop_assert*|*_eq|panic|expect !",
        "assert_eq!(total, 1)", "debug_assert!(ok)"),
    row(Assert, "assert*|check|check_*|expect_*|unwrap_err (",
        "assert_total(1)", "file.expect(\"opens\")"),
    row(Assert, "# [ should_panic", "#[should_panic]", "#[inline]"),
]);

#[rustfmt::skip]
pub static JAVA: Language = Language::new(Syntax::Java, &["java", "kt"], &[
    row(Class, "NO_DOT class|object|interface|record NAME",
        "class TotalTest {}", "Total.class.getName()"),
    row(Function, "fun NAME (", "fun `adds up`() {}", "val fun1 = 1"),
    row(Function, "fun .. .|> NAME (", "fun Total.load() {}", "fun interface Load"),
    row(Function, "!new WORD|>|] NAME (..) {|throws",
        "void load() throws Error {}", "new Load() {}"),
    row(Test, "@ Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory",
        "@Test", "@TestInstance"),
    row(Test, "@ org|kotlin .. Test", "@org.junit.Test", "@org.junit.Before"),
    row(TestByName, "public void test* ( )",
        "public void testTotal() {}", "private void testTotal() {}"),
    row(Setup, "@ Before|BeforeEach|BeforeAll|BeforeClass|BeforeTest", "@BeforeEach", "@AfterEach"),
    row(Skip, "@ Ignore|Disabled", "@Disabled(\"later\")", "@JsonIgnore"),
    row(Skip, "@ org|kotlin .. Ignore|Disabled", "@org.junit.Ignore", "@org.junit.Test"),
    row(Skip, "@ Test ( .. enabled = false", "@Test(enabled = false)", "@Test(timeout = 1)"),
    row(SkipIf, "@ Disabled*|Enabled*", "@DisabledOnOs(WINDOWS)", "@EnableCaching"),
    row(SkipIf, "assume|assumeTrue|assumeFalse|assumeThat|assumeNotNull (",
        "assumeTrue(online)", "assumeRole(admin)"),
    row(Assert, "assert*|verify*|expect*|check*|andExpect|fail (|<|{",
        "assertEquals(1, total)", "int expected = 1;"),
    row(Assert, "^ assert WORD", "assert total == 1;", "import a.assertThat;"),
    row(Assert, "shouldBe*|shouldNot*|shouldThrow*|shouldHave*|shouldContain*",
        "total shouldBe 1", "shouldRetry()"),
    row(Assert, "@ Test ( .. expected =", "@Test(expected = Error.class)", "@Test(timeout = 1)"),
]);

#[rustfmt::skip]
pub static CSHARP: Language = Language::new(Syntax::CSharp, &["cs"], &[
    row(Class, "class|record|struct NAME", "class TotalTests {}", "where T : class {"),
    row(Function, "!new WORD|>|]|? NAME (..) {|=>", "void Load() => Run();", "new Load() {}"),
    row(Function, "!new WORD|>|]|? NAME < WORD > (..) {|=>|where",
        "void Load<T>() {}", "return Load<T>();"),
    row(Test, "[|, *Fact|*Theory|Test|TestCase|TestCaseSource|*TestMethod ]|(|,",
        "[Fact]", "[TestFixture]"),
    row(Setup, "[ SetUp|OneTimeSetUp|TestInitialize ]", "[SetUp]", "[TearDown]"),
    row(SkipIf, "*Fact|*Theory ( .. SkipUnless|SkipWhen =", "[Fact(Skip = \"a\", SkipUnless = B)]", "[Fact(Skip = \"a\")]"),
    row(Skip, "*Fact|*Theory ( .. Skip =", "[Fact(Skip = \"later\")]", "[Fact(Timeout = 1)]"),
    row(Skip, "[|, Ignore|Explicit ]|(", "[Test, Ignore(\"later\")]", "[JsonIgnore]"),
    row(Skip, "Assert . Ignore|Inconclusive|Skip|Pass (", "Assert.Ignore()", "list.Skip(1)"),
    row(SkipIf, "Skip|Assume . If|IfNot|That (", "Skip.If(offline)", "Assert.That(online)"),
    row(SkipIf, "Assert . SkipWhen|SkipUnless (", "Assert.SkipWhen(offline)", "list.SkipWhile(f)"),
    row(Assert, "*Assert . WORD (|<", "Assert.Equal(1, total);", "using static Xunit.Assert;"),
    row(Assert, ". Should*|Received|DidNotReceive|MustHave* (|<",
        "total.Should().Be(1);", "ShouldRetry = true;"),
    row(Assert, "Assert*|Verify*|Check*|Expect* (|<", "mock.Verify(call);", "var Expected = 1;"),
    row(Assert, "[ ExpectedException", "[ExpectedException(typeof(Error))]", "[Description]"),
]);
