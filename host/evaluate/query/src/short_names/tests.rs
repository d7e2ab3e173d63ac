//! What a short name keeps, and that it is always short and distinct.

use super::*;

fn assert_short_and_distinct(names: &[String]) -> Vec<String> {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let short = short_names(&names);
    assert!(short.iter().all(|name| name.chars().count() <= LONGEST), "{short:?}");
    let distinct_names = names.iter().collect::<FxHashSet<_>>().len();
    assert_eq!(short.iter().collect::<FxHashSet<_>>().len(), distinct_names, "{names:?} became {short:?}");
    short
}

#[test]
fn a_name_loses_its_return_type_parameters_and_descriptor_suffix() {
    let names = ["vecCopy(double*, int) [clone .kd]", "void blas::axpy<float>(float*) (.kd)", "matmul_kernel.kd"];
    assert_eq!(short_names(&names), ["vecCopy", "blas::axpy<float>", "matmul_kernel"]);
}

#[test]
fn overloads_keep_their_parameters_and_a_repeated_name_is_the_same() {
    assert_eq!(
        short_names(&["fill(int*)", "fill(float*)", "fill(int*)"]),
        ["fill(int*)", "fill(float*)", "fill(int*)"]
    );
}

#[test]
fn a_mangled_name_is_demangled() {
    assert_eq!(short_names(&["_ZN4blas4axpyIfEEvPT_.kd"]), ["blas::axpy<float>"]);
}

#[test]
fn symbols_too_new_for_the_demangler_stay_mangled_and_distinct() {
    let name = "_ZN3rng6detail7wrapperITnDaXadL_ZNS_4host13generate_bitsE4dim3S4_PfEENS3_10block_sizeILj256EEEjLb0EEEvDpT3_.kd";
    let short = assert_short_and_distinct(&[name.to_owned(), name.replace("Lj256E", "Lj512E")]);
    assert!(short.iter().all(|short| short.starts_with("_ZN3rng6detail7wrapper")), "{short:?}");
}

#[test]
fn templates_keep_the_word_that_tells_them_apart_however_deep_it_is() {
    let padding = "lib::detail::wrapped<lib::config<256, 4>, unsigned long>, ".repeat(2000);
    let name = |operation| format!("void lib::for_each<{padding}lib::{operation}<float>, 8>(float*)");
    let short = assert_short_and_distinct(&[name("Multiply"), name("Divide")]);
    assert!(short[0].starts_with("for_each<") && short[0].contains("Multiply"), "{short:?}");
    assert!(short[1].contains("Divide"), "{short:?}");
}

#[test]
fn generated_identifiers_keep_their_start_and_their_difference() {
    let name = |tile| format!("Cijk_Ailk_Bljk_{}{tile}_{}", "AB0_".repeat(40), "CD1_".repeat(40));
    let short = assert_short_and_distinct(&[name("MT64x64"), name("MT64x128")]);
    assert!(short[1].starts_with("Cijk_Ailk_Bljk") && short[1].contains("MT64x128"), "{short:?}");
}

#[test]
fn ten_thousand_instances_of_one_template_show_their_own_arguments() {
    let name = |n| format!("void tile<{}{}, {}>(int)", "some::long_policy_name, ".repeat(8), n / 100, n % 100);
    let short = assert_short_and_distinct(&(0..10_000).map(name).collect::<Vec<_>>());
    assert!(short[4217].ends_with("42, 17>"), "{}", short[4217]);
}

#[test]
fn any_names_stay_short_and_distinct() {
    let long = ["x".repeat(70), "核".repeat(30), "long_word_".repeat(7)];
    let pieces = [
        "<", ">", "(", ")", "::", ", ", "_", "_Z", "N", "3", "é", "~1", ".kd", "void ", "a", &long[0], &long[1],
        &long[2],
    ];
    let mut state = 1_u64;
    let mut next = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    for _ in 0..300 {
        let mut text = |most| (0..next(most)).map(|_| pieces[next(pieces.len())]).collect::<String>();
        let stem = text(6);
        assert_short_and_distinct(&(0..12).map(|_| stem.clone() + &text(5)).collect::<Vec<_>>());
    }
}
